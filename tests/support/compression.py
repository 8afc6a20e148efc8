# SPDX-License-Identifier: MIT
"""libzstd and libxxhash, whose Python bindings the oldest platform does not have."""

from ctypes import CDLL, c_char_p, c_size_t, c_uint64, create_string_buffer

ZSTD = CDLL("libzstd.so.1")
ZSTD.ZSTD_getFrameContentSize.argtypes = (c_char_p, c_size_t)
ZSTD.ZSTD_getFrameContentSize.restype = c_uint64
ZSTD.ZSTD_decompress.argtypes = (c_char_p, c_size_t, c_char_p, c_size_t)
ZSTD.ZSTD_decompress.restype = c_size_t

XXHASH = CDLL("libxxhash.so.0")
XXHASH.XXH3_64bits_withSeed.argtypes = (c_char_p, c_size_t, c_uint64)
XXHASH.XXH3_64bits_withSeed.restype = c_uint64


def unzstd(frame):
    content = create_string_buffer(ZSTD.ZSTD_getFrameContentSize(frame, len(frame)))
    assert ZSTD.ZSTD_decompress(content, len(content), frame, len(frame)) == len(content)
    return content.raw


def xxh3(content, seed):
    return XXHASH.XXH3_64bits_withSeed(bytes(content), len(content), seed)

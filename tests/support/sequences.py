# SPDX-License-Identifier: MIT
def zip_evenly(*sequences):
    """As zip(strict=True), which the Python of the oldest platform lacks."""
    lists = list(map(list, sequences))
    assert len(set(map(len, lists))) == 1, f"lengths {list(map(len, lists))}"
    return zip(*lists)

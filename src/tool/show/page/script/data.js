/* SPDX-License-Identifier: MIT */
/* global DecompressionStream */
/* exported data, text, loadData, IS_INLINED, IS_NAMED, IS_MARK, IS_LEFT_OUT, tree, allFrames,
  functions, ERROR_PARTS */

const data = JSON.parse(document.getElementById("data").textContent);
const text = (number) => data.texts[number];

// As in tree.c.
const [IS_NO_CALL_SITE, IS_INLINED, IS_NAMED, IS_MARK, IS_LEFT_OUT] = [1, 2, 4, 8, 16];

// As in page_data.h: errors are written in this many parts of a unit.
const ERROR_PARTS = 64;

// The call tree, as arrays that are indexed by a node's position. Position 0 is the root, and a
// caller comes before its callees.
const tree = {};
const allFrames = [];
const functions = [];

// Reads what column.c writes.
async function unpackColumn({ zeroes, packed: base64 }) {
  const letters = atob(base64);
  const packed = new Uint8Array(letters.length);
  for (let i = 0; i < packed.length; i++) packed[i] = letters.charCodeAt(i);
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const numbers = new Float64Array(zeroes + bytes.length);
  let count = zeroes;
  for (let i = 0; i < bytes.length; i++) {
    const isNegative = bytes[i] & 1;
    let number = (bytes[i] & 0x7f) >> 1;
    for (let scale = 64; bytes[i] & 0x80; scale *= 128) number += (bytes[++i] & 0x7f) * scale;
    numbers[count++] = isNegative ? -number - 1 : number;
  }
  return numbers.slice(0, count);
}

// Replaces each packed column under parent[key] with its numbers. The columns in an object named
// "steps" hold differences, which this adds up and puts into the object around it.
async function unpack(parent, key) {
  const value = parent[key];
  if (value?.packed !== undefined) {
    Object.assign(parent, { [key]: await unpackColumn(value) });
  } else if (value && typeof value === "object") {
    await Promise.all(Object.keys(value).filter((name) => typeof value[name] === "object")
      .map((name) => unpack(value, name)));
    for (const [name, column] of Object.entries(value.steps ?? {})) {
      for (let i = 1; i < column.length; i++) column[i] += column[i - 1];
      value[name] = column;
    }
  }
}

// The files of two builds may have different names, so a comparison ignores a function's module.
function listFrames(columns) {
  const numbers = new Map();
  columns.name.forEach((name, i) => {
    const [module, flags] = [columns.module[i], columns.flags[i]];
    const key = data.basePath || !(flags & IS_NAMED) ? name : `${name} ${module}`;
    const names = { name: text(name + columns.distanceToShortName[i]), fullName: text(name) };
    if (!numbers.has(key)) {
      numbers.set(key, functions.length);
      functions.push({ ...names, module: data.basePath ? "" : text(module), flags });
    }
    allFrames.push({
      ...names, file: text(columns.file[i]), line: columns.line[i], module: text(module),
      flags, function: numbers.get(key),
    });
  });
}

function linkTree({ distanceToCaller, frame }) {
  const count = frame.length;
  for (const name of ["caller", "firstCallee", "next", "function", "site"]) {
    tree[name] = new Int32Array(count);
  }
  Object.assign(tree, { count, frame });
  tree.function[0] = -1;
  for (let at = 1; at < count; at++) {
    const caller = tree.caller[at] = at - distanceToCaller[at];
    tree.function[at] = allFrames[frame[at]].function;
    tree.next[at] = tree.firstCallee[caller];
    tree.firstCallee[caller] = at;
    tree.site[at] = allFrames[frame[at]].flags & IS_NO_CALL_SITE ? tree.site[caller] : at;
  }
  for (let at = 1; at < count; at++) tree.site[at] = tree.site[at] || at;
}

async function loadData() {
  await Promise.all(["stacks", "threads", "slices"].map((key) => unpack(data, key)));
  listFrames(data.stacks.frames);
  linkTree(data.stacks.nodes);
  data.threads = (data.threads ?? []).map((column) =>
    Array.from({ length: column.length / 7 }, (_, i) => {
      const [tid, name, process, pid, processName, end, isExec] = column.subarray(7 * i, 7 * i + 7);
      return { tid, name: text(name), process, pid, processName: text(processName), end, isExec };
    }));
}

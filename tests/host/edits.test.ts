/** One program through many edits in a row. Each must show, and what it leaves alone must not be built again. */
import { expect, test } from 'vitest';
import { runHost } from './support';

const FILES = {
  'main.cpp': `#define CL_HPP_ENABLE_EXCEPTIONS
#include "base.h"
#include <CL/opencl.hpp>
#include "parts.h"
#include "base.h"
int main() {
  std::vector<int> x(4, Base().value);
  std::stringstream source;
  source << std::ifstream("add.cl").rdbuf();
  try {
    cl::Buffer buffer(x.begin(), x.end(), false);
    cl::Program program(source.str(), true);
    cl::KernelFunctor<cl::Buffer>(program, "add")(cl::EnqueueArgs(4), buffer);
    cl::copy(buffer, x.begin(), x.end());
  } catch (const cl::BuildError &error) {
    auto logs = cl::BuildError(0, "", error.getBuildLog()).getBuildLog();
    std::cout << logs.size() << (logs[0].second.find("absent") != std::string::npos) << " ";
  }
  std::cout << x[3] + scaled(1) + other() + EXTRA;
}`,
  'base.h': '#pragma once\nstruct Base { int value = 1; };',
  'parts.h': `#include "base.h"
#ifndef EXTRA
#define EXTRA 0
#endif
template <class T> T scaled(T x) { return 100 * x; }
extern "C" int other();`,
  'other.c': 'int other(void) { return 1000; }',
  'add.cl': 'kernel void add(global int *x) { x[get_global_id(0)] += 10; }',
};

function editor(start: Record<string, string>) {
  const files = { ...start };
  return (name: string, from: string, to: string) => {
    expect(files[name]).toContain(from);
    files[name] = files[name].replace(from, to);
    return runHost({ files });
  };
}

test('each edit of a source, a header, a directive or the kernel shows', { timeout: 300_000 }, async () => {
  const edit = editor(FILES);
  expect(await runHost({ files: FILES })).toMatchObject({ stdout: '1111', found: [] });
  expect(await edit('add.cl', '10', '20')).toMatchObject({ stdout: '1121', steps: ['Running'] });
  expect(await edit('other.c', '1000', '2000')).toMatchObject({
    stdout: '2121',
    steps: ['Compiling other.c', 'Generating code for other.c', 'Linking', 'Running'],
  });
  expect(await edit('main.cpp', 'scaled(1)', 'scaled(2)')).toMatchObject({
    stdout: '2221',
    steps: ['Compiling main.cpp', 'Generating code for main.cpp', 'Linking', 'Running'],
  });
  expect((await edit('parts.h', '100', '200')).stdout).toBe('2421');
  expect((await edit('main.cpp', '#include "parts.h"', '#define EXTRA 5\n#include "parts.h"')).stdout).toBe('2426');
  expect((await edit('base.h', '1', '2')).stdout).toBe('2427');
  expect(await edit('add.cl', '20', 'absent')).toMatchObject({ stdout: '11 2407', steps: ['Running'] });
});

test("an edit shows in the library's functions, in a header's meaning and in a finding's line", async () => {
  const edit = editor({
    'main.cpp': `#include <cassert>
#include <numeric>
int main() {
  std::vector<int> x = {3, 1, 2};
  std::cout << *std::min_element(x.begin(), x.end()) << std::accumulate(x.begin(), x.end(), 0) << std::endl;
}`,
  });
  expect(await edit('main.cpp', '3', '4')).toMatchObject({ stdout: '17\n', found: [] });
  expect(await edit('main.cpp', 'min_element', 'max_element')).toMatchObject({ stdout: '47\n', found: [] });
  expect((await edit('main.cpp', 'x.end(), 0', 'x.end() + 1, 0')).found).toEqual(['5 host-memory']);
  expect((await edit('main.cpp', '<numeric>', '<numeric>\n')).found).toEqual(['6 host-memory']);
  expect((await edit('main.cpp', 'x.end() + 1, 0', 'x.end(), (assert(0), 0)')).exitCode).toBe(134);
  expect(await edit('main.cpp', '#include', '#define NDEBUG\n#include')).toMatchObject({ stdout: '47\n', found: [] });
});

test("a file that is unchanged follows another's array and function", async () => {
  const edit = editor({
    'a.c': 'int first[300000], large[300000];\nvoid fill(int value) { large[5] = value; }',
    'main.c': 'extern int large[];\nvoid fill();\nint main(void) { fill(7); return large[5]; }',
  });
  expect((await edit('a.c', '= value', '= value + 1')).exitCode).toBe(8);
  expect((await edit('a.c', 'first[300000]', 'first[900000]')).exitCode).toBe(8);
  expect(await edit('a.c', 'void fill', 'int fill')).toMatchObject({ exitCode: 8 });
});

test("an edit of a C file's directives or headers shows, with their warnings on their lines", async () => {
  const edit = editor({
    'main.c':
      '#define BY 2\n#include <stdio.h>\n#include "scale.h"\nint main(void) { printf("%d", scaled(3) + unset); }',
    'scale.h': 'int unset;\nint scaled(int x) { return BY * x; }',
  });
  expect(await edit('main.c', '3', '4')).toMatchObject({ stdout: '8', found: [] });
  expect(await edit('main.c', '4', '5')).toMatchObject({
    stdout: '10',
    steps: ['Compiling main.c', 'Generating code for main.c', 'Linking', 'Running'],
  });
  expect((await edit('main.c', 'BY 2', 'BY 3')).stdout).toBe('15');
  expect((await edit('scale.h', '* x', '+ x')).stdout).toBe('8');
  const pushed =
    '#pragma push_macro("BY")\n#define BY 1\n#include "scale.h"\n#pragma pop_macro("BY")\n#define unset BY';
  expect(await edit('main.c', '#include "scale.h"', pushed)).toMatchObject({ stdout: '9', found: [] });
  expect(await edit('main.c', '#define BY 3', '#define BY 3\n#define BY 4')).toMatchObject({
    stdout: '10',
    found: ['2 host-compile'],
  });
  expect(await edit('main.c', '#define BY 3', '#include "none.h"')).toMatchObject({ found: ['1 host-compile'] });
});

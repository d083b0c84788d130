/** The command lines. They go to clang's front end directly, which saves starting its driver. */
import { OURS } from '../libc';
import type { Language } from '../program';
import { FLAGS, LAYOUT } from '../watch/layout';
import { SYSROOT } from './llvm';

const words = (text: string): string[] => text.trim().split(/\s+/);

const CLANG = words(`clang -cc1 -triple wasm32-unknown-wasip1 -disable-free -disable-llvm-verifier
  -target-feature +exception-handling -exception-model=wasm -mllvm -wasm-enable-eh -mllvm -wasm-enable-sjlj`);

const includes = (...folders: string[]): string[] => folders.flatMap((folder) => ['-internal-isystem', folder]);

const FRONT_END = words(`-resource-dir ${SYSROOT} -fgnuc-version=4.2.1 -fvisibility=hidden -ffp-contract=off
  -fno-caret-diagnostics -fdiagnostics-print-source-range-info -ferror-limit 20
  -D_WASI_EMULATED_PROCESS_CLOCKS -D_WASI_EMULATED_SIGNAL -D_WASI_EMULATED_MMAN -D_WASI_EMULATED_GETPID`);

const C_FOLDERS = includes(`${OURS}/include`, `${SYSROOT}/include/wasm32-wasip1`, `${SYSROOT}/include`);

/** libstdc++ keeps what the later standards have removed. */
const CXX = words(`-fcxx-exceptions -fexceptions -mconstructor-aliases -fno-strict-return -D_GNU_SOURCE
  -D_LIBCPP_DISABLE_DEPRECATION_WARNINGS -D_LIBCPP_ENABLE_CXX17_REMOVED_AUTO_PTR -D_LIBCPP_ENABLE_CXX17_REMOVED_BINDERS
  -D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE -D_LIBCPP_ENABLE_CXX17_REMOVED_UNARY_BINARY_FUNCTION`);

/** gcc 12's. */
const DEFAULT_STANDARD = { c: 'gnu17', 'c++': 'gnu++17' };

/** A standard of the other language is passed over, as gcc does. */
export const frontEnd = (language: Language, standard?: string): string[] => [
  ...CLANG,
  ...FRONT_END,
  ...(language === 'c++' ? [...CXX, ...includes(`${OURS}/include/c++`, `${SYSROOT}/include/c++/v1`)] : []),
  ...C_FOLDERS,
  `-std=${standard?.includes('++') === (language === 'c++') ? standard : DEFAULT_STANDARD[language]}`,
];

/** Errors to clang, and warnings to gcc 12. */
const ONLY_WARNINGS = words(`implicit-function-declaration implicit-int int-conversion incompatible-pointer-types
  incompatible-function-pointer-types return-mismatch c++11-narrowing register reserved-user-defined-literal
  dynamic-exception-spec non-pod-varargs missing-template-arg-list-after-template-kw`);

/** What gcc warns of unasked, and a few sure mistakes. Formats are left out: their widths are mended as the program runs. */
const WARNINGS = words(`constant-conversion shift-count-overflow integer-overflow division-by-zero literal-range
  int-to-pointer-cast pointer-integer-compare compare-distinct-pointer-types writable-strings excess-initializers
  return-type return-stack-address sizeof-array-argument sizeof-pointer-memaccess mismatched-new-delete macro-redefined
  incompatible-library-redeclaration unknown-escape-sequence multichar extra-tokens #warnings`);

const OVERFLOWS = words(`signed-integer-overflow unsigned-integer-overflow shift-exponent shift-base unsigned-shift-base
  implicit-signed-integer-truncation implicit-unsigned-integer-truncation`).join();

/** Small variables start as zero, so that the optimiser makes nothing of one that was never set. */
export const USERS_CODE = [
  ...words(`-debug-info-kind=constructor -dwarf-version=4 -gomit-unreferenced-methods -include ${OURS}/desktop.h
    -ftrivial-auto-var-init=zero -ftrivial-auto-var-init-max-size=8
    -fsanitize=${OVERFLOWS} -fsanitize-recover=${OVERFLOWS} -fsanitize-system-ignorelist=${OURS}/unchecked.txt`),
  '-Wno-everything',
  ...[...WARNINGS, ...ONLY_WARNINGS].flatMap((name) => [`-W${name}`, `-Wno-error=${name}`]),
];

export const precompiling = (language: Language): string[] =>
  words(`-emit-pch -fpch-instantiate-templates -x ${language}-header`);

/** Functions that the instrumenter has left marked `optnone` pass through at the cost of `-O0`. */
export const backEnd = (isOptimised: boolean): string[] => [
  ...CLANG,
  '-emit-obj',
  isOptimised ? '-O1' : '-O0',
  '-w',
  '-x',
  'ir',
];

export const RUNTIME = [
  ...frontEnd('c'),
  ...words('-emit-obj -O1 -ffunction-sections -fdata-sections -fexceptions -w'),
  ...Object.entries({ ...LAYOUT, ...FLAGS }).map(([name, value]) => `-D${name}=${value}`),
  `${OURS}/runtime/runtime.c`,
];

const WRAPPED = words('malloc calloc realloc free aligned_alloc posix_memalign malloc_usable_size pthread_create');

/** The memory has room for its shadow, which the watch adds before the program starts. */
export const LINKER = [
  ...words(`wasm-ld -L${SYSROOT}/lib/wasm32-wasip1 ${SYSROOT}/lib/wasm32-wasip1/crt1-command.o --strip-all --error-limit=0
    --stack-first -z stack-size=${LAYOUT.STACK_TOP} --initial-memory=${LAYOUT.MEMORY_END} --max-memory=${LAYOUT.SHADOW_END}
    --export-table --export=__stack_pointer --export=__kp_site`),
  ...WRAPPED.map((name) => `--wrap=${name}`),
];

export const libraries = (hasCxx: boolean): string[] =>
  words(`${hasCxx ? '-lc++ -lc++abi' : ''} -lc-printscan-long-double -lc -lsetjmp -lwasi-emulated-process-clocks
    -lwasi-emulated-signal -lwasi-emulated-getpid
    ${SYSROOT}/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a`);

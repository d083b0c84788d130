/** Writes the library's type declarations to dist/types. */
import ts from 'typescript';

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, '.');
const emit = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, stripInternal: true };
const program = ts.createProgram(['src/index.ts'], { ...options, ...emit, rootDir: 'src', outDir: 'dist/types' });

/** A project that resolves modules as Node does needs each relative import to name a file. */
function withExtensions(text, source) {
  return text.replace(/(from |import\()(['"])(\.[^'"]*)\2/g, (_, before, quote, path) => {
    const { resolvedFileName } = ts.resolveModuleName(path, source, options, ts.sys).resolvedModule;
    const isFolder = resolvedFileName.endsWith('/index.ts') && !path.endsWith('/index');
    return `${before}${quote}${path}${isFolder ? '/index' : ''}.js${quote}`;
  });
}

program.emit(undefined, (file, text, _bom, _onError, [source]) =>
  ts.sys.writeFile(file, withExtensions(text, source.fileName)),
);

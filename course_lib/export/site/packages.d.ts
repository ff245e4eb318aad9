// The packages that the export puts beside the scripts.

declare module "*/index.js";
declare module "*/python.js";
declare module "*/pyodide.mjs";
declare const snowballFactory: { newStemmer(language: string): { stem(word: string): string } };

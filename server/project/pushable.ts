import type { Project } from './project';
import type { SourceFile } from './source-file';
import { readTestFiles } from './test-files';
import { allOf, isDefinitionPath, isTestPath } from './texts';

/** The definitions and tests in a project's folder that a push sends or prunes, without the memory. */
export async function pushableIn({ dir, sources }: Project): Promise<[file: string, Omit<SourceFile, 'stamp'>][]> {
  const tests = (await readTestFiles(dir)).map(({ file, ...read }): [string, typeof read] => [file, read]);
  return [...allOf(sources), ...tests].filter(([file]) => isDefinitionPath(file) || isTestPath(file));
}

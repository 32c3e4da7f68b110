import { load } from './compiled-routines';
import type { RoutineFile } from './routine-text';

let checked: Map<string, RoutineFile> | undefined;

export function libraryRoutines(): ReadonlyMap<string, RoutineFile> {
  checked ??= new Map(load().map((file) => [file.name, file]));
  return checked;
}

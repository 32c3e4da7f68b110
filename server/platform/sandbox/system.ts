import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { isBackup } from '../backup-file';
import { PACKAGE_DIR } from '../package';
import { CERTIFICATE_VARIABLES } from '../process/environment';
import { isWithin } from '../real-path';

// What of this machine a confined command needs, and what it must not have.

/** All else at the top of the file system is hidden, since nobody can list every place where a server keeps secrets. */
const SYSTEM = /^(usr|s?bin|lib(32|64|x32)?|etc|opt|nix|snap|sys)$/;
/** A sandbox has its own. */
export const REPLACED = ['/proc', '/dev', '/tmp', '/run'];
const PRIVATE_IN_ETC =
  /^(g?shadow-?|environment|default|sysconfig|systemd|ssh|letsencrypt|postgresql|credstore.*|routinely.*)$/;
const PRIVATE_KEYS = ['/etc/ssl/private', '/etc/pki/tls/private'];
/** Beside a toolchain's `bin`. */
const TOOLCHAIN_PARTS = ['lib', 'lib64', 'libexec', 'include', 'versions', 'pyvenv.cfg'];
const ENV_FILE = /^\.env(?!.*\.(example|sample|template)$)/;

export function pathsIn(folder: string, names: RegExp): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (names.test(name) ? join(folder, name) : []));
  } catch {
    return []; // What this user cannot list, a command cannot either.
  }
}

export function foldersUpFrom(folder: string): string[] {
  return folder === '/' ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

export function privateFolders(): string[] {
  const tops = readdirSync('/', { withFileTypes: true })
    .filter((entry) => !entry.isSymbolicLink() && !SYSTEM.test(entry.name))
    .map(({ name }) => `/${name}`);
  return tops.filter((path) => !REPLACED.includes(path));
}

export function privateSettings(): string[] {
  return [...pathsIn('/etc', PRIVATE_IN_ETC), ...PRIVATE_KEYS];
}

/** Those in and above `folders`, and those that Node was started with. */
export function envFiles(folders: string[]): string[] {
  const named = process.execArgv.flatMap((word, index, words) => {
    const option = /^--env-file(?:-if-exists)?(?:=(.*))?$/.exec(word);
    return option ? (option[1] ?? words[index + 1] ?? []) : [];
  });
  return [...named, ...[...new Set(folders.flatMap(foldersUpFrom))].flatMap((folder) => pathsIn(folder, ENV_FILE))];
}

/** One that was written before the sandbox came on. */
export function backupsIn(folder: string): string[] {
  return pathsIn(folder, /\.backup$/).filter(isBackup);
}

/** The server itself starts programs from these. */
export function programFolders(): string[] {
  const folders = [dirname(process.execPath), ...(process.env.PATH ?? '').split(delimiter)];
  return [...new Set(folders)].filter((folder) => isAbsolute(folder) && !isWithin(folder, homedir()));
}

/** The programs on PATH with their libraries, and the certificates that the environment names. */
export function toolchains(): string[] {
  const programs = programFolders().flatMap((bin) => [bin, ...TOOLCHAIN_PARTS.map((part) => join(dirname(bin), part))]);
  const certificates = CERTIFICATE_VARIABLES.flatMap((name) => process.env[name] || []);
  return [...programs, ...certificates, '/var/lib/ca-certificates'].filter((path) => existsSync(path));
}

/** Routinely, the packages beside it, and the files that tell npm how to start it. */
export function installation(): string[] {
  const [top = '', ...below] = PACKAGE_DIR.split('/node_modules/');
  const around = below.length > 0 ? ['node_modules', 'package.json', '.npmrc'].map((name) => join(top, name)) : [];
  return [PACKAGE_DIR, ...around];
}

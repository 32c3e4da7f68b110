import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect } from '@playwright/test';

export const NGINX = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'nginx'))
  .find(existsSync);

/** nginx with the manual's own configuration and a new certificate. Returns what stops it. */
export async function startNginx(port: number, serverPort: number): Promise<() => Promise<void>> {
  const folder = mkdtempSync(join(tmpdir(), 'routinely-nginx-'));
  const certify = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=routinely.test -keyout routinely.key -out routinely.crt';
  execFileSync('openssl', certify.split(' '), { cwd: folder, stdio: 'ignore' });

  const manual = readFileSync(join(import.meta.dirname, '../../docs/deployment.md'), 'utf8');
  const site = /```nginx\n([^`]+)```/
    .exec(manual)[1]
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace(':7420', `:${serverPort}`)
    .replaceAll('/etc/ssl', folder);
  const spools = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const main = `daemon off; master_process off; pid pid; events {} http { access_log off; ${spools.join(' ')} ${site} }`;
  writeFileSync(join(folder, 'nginx.conf'), main);

  const nginx = spawn(NGINX, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  await expect.poll(() => existsSync(join(folder, 'pid'))).toBe(true);
  return async () => {
    if (nginx.kill()) await once(nginx, 'exit');
    rmSync(folder, { recursive: true });
  };
}

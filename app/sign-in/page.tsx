import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { SignIn } from '@/components/people/entry/sign-in';
import { localPath } from '@/lib/local-path';

export const metadata: Metadata = { title: 'Sign in' };

export default async function Page({
  searchParams,
}: {
  searchParams: Promise<{ error?: string; next?: string | string[] }>;
}): Promise<ReactNode> {
  const { error, next } = await searchParams;
  return <SignIn failure={error} next={localPath(String(next))} />;
}

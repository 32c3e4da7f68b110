'use client';

// biome-ignore lint/style/noRestrictedImports: this is the one wrapper
import NextLink from 'next/link';
import { type ComponentProps, type ReactNode, useState } from 'react';

type LinkProps = Omit<ComponentProps<typeof NextLink>, 'prefetch'>;

/** Next's own link loads the scripts of every page that a link in sight leads to. */
export function Link(props: LinkProps): ReactNode {
  return <NextLink {...props} prefetch={false} />;
}

/** For moving between sections: its page starts to load once the pointer or the focus is on it. */
export function NavLink(props: Omit<LinkProps, 'onPointerEnter' | 'onFocus'>): ReactNode {
  const [isWanted, setIsWanted] = useState(false);
  const want = (): void => setIsWanted(true);
  return <NextLink {...props} prefetch={isWanted && 'auto'} onPointerEnter={want} onFocus={want} />;
}

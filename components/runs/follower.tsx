import { type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { JumpToEnd } from '@/components/ui/jump-to-end';

const NEAR_END = 24;

interface FollowerProps {
  label: string;
  /** Whether more is to come, or a person is needed at the end. */
  isLive: boolean;
  /** The id of a turn to bring into view whenever this changes. */
  reveal?: string;
  /** The reader has opened something or scrolled up. */
  onEngage?: () => void;
  children: ReactNode;
}

/** Stays at the end of a live conversation or log until the reader scrolls up or opens something. */
export function Follower({ label, isLive, reveal, onEngage, children }: FollowerProps): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [isFollowing, setIsFollowing] = useState(isLive);

  const keepUp = useEffectEvent(() => {
    if (isFollowing) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => keepUp());
    if (content.current) observer.observe(content.current);
    return () => observer.disconnect();
  }, [isFollowing]);

  useLayoutEffect(() => {
    const turn = reveal && content.current?.querySelector<HTMLElement>(`[data-turn="${CSS.escape(reveal)}"]`);
    if (!turn) return;
    setIsFollowing(false);
    scroller.current?.scrollTo({ top: turn.offsetTop - NEAR_END });
  }, [reveal]);

  function stay(): void {
    setIsFollowing(false);
    onEngage?.();
  }

  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void {
    if (scrollHeight - clientHeight - scrollTop < NEAR_END) setIsFollowing(isLive || isFollowing);
    else if (scrollTop < lastTop.current) stay();
    lastTop.current = scrollTop;
  }

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <section
        ref={scroller}
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
        tabIndex={0}
        onScroll={(event) => onScroll(event.currentTarget)}
        onClickCapture={({ target }) => (target as Element).closest('[data-turn] button') && stay()}
        className="relative min-h-0 flex-1 overflow-y-auto focus-visible:-outline-offset-2"
      >
        <div ref={content} className="mx-auto max-w-3xl py-2.5">
          {children}
        </div>
      </section>
      {isLive && !isFollowing && <JumpToEnd onClick={() => setIsFollowing(true)} />}
    </div>
  );
}

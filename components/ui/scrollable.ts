/**
 * A ref for a box of text that may overflow. While it does, it takes the focus, so that the keyboard can scroll it.
 * Safari does not see to that by itself.
 */
export function scrollable(box: HTMLElement | null): (() => void) | undefined {
  if (!box) return;
  const observer = new ResizeObserver(() => {
    if (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute('tabindex');
  });
  for (const element of [box, ...box.children]) observer.observe(element);
  return () => observer.disconnect();
}

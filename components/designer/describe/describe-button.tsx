import { Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '@/components/api/use-can';
import { Button } from '@/components/ui/button';
import { useShortcut, withKeys } from '@/components/ui/shortcuts';
import { BUTTON_ID, setDescribing, useIsDescribing } from './address';

export function DescribeButton(): ReactNode {
  const isOpen = useIsDescribing();
  const isAuthor = useCan('author');
  useShortcut('describe', () => isAuthor && setDescribing(true));
  if (!isAuthor) return null;
  return (
    <Button
      id={BUTTON_ID}
      icon={Sparkles}
      aria-label="Describe it"
      aria-expanded={isOpen}
      title={withKeys('Describe it', 'describe')}
      onClick={() => setDescribing(!isOpen)}
    >
      <span className="max-lg:hidden">Describe it</span>
    </Button>
  );
}

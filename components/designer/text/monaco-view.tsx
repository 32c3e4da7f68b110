import { type ReactNode, useEffect, useRef } from 'react';
import { useDocument } from '@/components/designer/document/context';
import { Binding } from './binding';
import { createEditor } from './create-editor';
import { registerProviders } from './providers';

export function MonacoView(): ReactNode {
  const document = useDocument();
  const container = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!container.current) return;
    const view = createEditor(container.current, { readOnly: document.isReadOnly });
    const binding = new Binding(view, document);
    const providers = registerProviders(document, binding);
    return () => {
      view.dispose();
      for (const part of [...providers, binding]) part.dispose();
    };
  }, [document]);

  return <div ref={container} className="size-full font-mono" />;
}

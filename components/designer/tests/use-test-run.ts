import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import { client } from '@/components/api/client';
import { usePaused } from '@/components/ui/use-paused';
import { useDocument, useDocumentState } from '../document/context';
import { useRoutineFile } from '../file/context';

export type TestRun = ReturnType<typeof useTestRun>;

/** Runs these tests against the routine as it stands, again whenever typing pauses in either. */
export function useTestRun(typedTests: string) {
  const { name } = useRoutineFile();
  const { isReadOnly } = useDocument();
  const typedSource = useDocumentState((state) => state.text);
  const isRoutine = useDocumentState((state) => state.routine !== undefined);
  const [source, tests] = [usePaused(typedSource), usePaused(typedTests)];
  const isTyping = source !== typedSource || tests !== typedTests;
  const canRun = isRoutine && !isReadOnly && typedTests.trim() !== '';
  const isAsked = useRef(false);
  const query = useQuery({
    queryKey: ['tests', name, source, tests],
    async queryFn({ signal }) {
      const mayRunPrograms = isAsked.current;
      isAsked.current = false;
      return { tests, result: await client.tests.run.mutate({ name, source, tests, mayRunPrograms }, { signal }) };
    },
    enabled: canRun && !isTyping,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  return {
    query,
    // Most keystrokes pass through a text with errors, which must not make the results flicker.
    hasErrors: !isRoutine && !isTyping,
    canRun,
    isBusy: isTyping || query.isFetching,
    runNow(): void {
      isAsked.current = true;
      void query.refetch();
    },
  };
}

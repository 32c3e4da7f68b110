import { useMutation, useQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, messageOf, queryClient } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { useMe } from '@/components/api/use-can';
import { Button, IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { FIELD_CLASS, isComposing } from '@/components/ui/fields';
import { Section } from '@/components/ui/section';
import { TimeAgo } from '@/components/ui/time';
import { type Comment, type CommentSubject, MAX_COMMENT_LENGTH } from '@/lib/comments';
import { hasRole } from '@/lib/roles';

const onSettled = (): Promise<void> => queryClient.invalidateQueries({ queryKey: api.comments.pathKey() });

/** What people wrote on a run or a review, kept live. */
export function Comments({ subject }: { subject: CommentSubject }): ReactNode {
  const query = useQuery(api.comments.list.queryOptions(subject));
  const me = useMe();
  const mayWrite = me && hasRole(me.role, 'operator');
  return (
    <Section title="Comments">
      <Loaded query={query} what="the comments" skeletonRows={1}>
        {(comments) => (
          <div className="flex flex-col gap-2">
            <ol aria-live="polite" className="flex flex-col gap-2 empty:hidden">
              {comments.map((comment) => (
                <CommentItem
                  key={comment.id}
                  comment={comment}
                  mayRemove={mayWrite && (me.role === 'admin' || me.name === comment.author)}
                />
              ))}
            </ol>
            {mayWrite && <CommentForm key={subject.id} subject={subject} />}
            {mayWrite === false && <p className="text-faint text-xs">Commenting needs the role “operator”.</p>}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function CommentItem({ comment, mayRemove }: { comment: Comment; mayRemove?: boolean }): ReactNode {
  const remove = useMutation(api.comments.remove.mutationOptions({ onSettled }));
  const [isAsking, setIsAsking] = useState(false);
  return (
    <li className="rounded-md border bg-raised px-2.5 pt-1 pb-2">
      <div className="flex h-7 items-center gap-2 text-xs">
        <span className="truncate font-medium">{comment.author}</span>
        <span className="mr-auto shrink-0 text-faint">
          <TimeAgo at={comment.created_at} />
        </span>
        {isAsking && (
          <Button className="h-6 text-bad" busy={remove.isPending} onClick={() => remove.mutate({ id: comment.id })}>
            Remove for good
          </Button>
        )}
        {mayRemove && (
          <IconButton
            icon={Trash2}
            label={isAsking ? 'Keep the comment' : 'Remove the comment'}
            className="-mr-1.5"
            onClick={() => setIsAsking(!isAsking)}
          />
        )}
      </div>
      <p className="wrap-anywhere whitespace-pre-wrap">{comment.text}</p>
      <Fault error={remove.error} />
    </li>
  );
}

function CommentForm({ subject }: { subject: CommentSubject }): ReactNode {
  const [text, setText] = useState('');
  const add = useMutation(api.comments.add.mutationOptions({ onSuccess: () => setText(''), onSettled }));
  const send = (): void => {
    if (text.trim() && !add.isPending) add.mutate({ ...subject, text });
  };
  return (
    <div className="flex flex-col items-end gap-1.5">
      <textarea
        aria-label="Add a comment"
        placeholder="Add a comment"
        rows={text ? 3 : 1}
        maxLength={MAX_COMMENT_LENGTH}
        readOnly={add.isPending}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey) || isComposing(event)) return;
          // The same keys decide a review.
          event.stopPropagation();
          event.preventDefault();
          send();
        }}
        className={cn(FIELD_CLASS, 'resize-none py-1.5')}
      />
      <Fault error={add.error} />
      {text.trim() && (
        <Button variant="primary" busy={add.isPending} onClick={send}>
          Comment
        </Button>
      )}
    </div>
  );
}

function Fault({ error }: { error: { message: string } | null }): ReactNode {
  return (
    error && (
      <p role="alert" className="self-start text-bad text-xs">
        {messageOf(error)}
      </p>
    )
  );
}

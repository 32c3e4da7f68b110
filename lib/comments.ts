export const MAX_COMMENT_LENGTH = 4_000;

export interface CommentSubject {
  kind: 'run' | 'review';
  id: string;
}

export interface Comment {
  id: number;
  author: string;
  text: string;
  created_at: string;
}

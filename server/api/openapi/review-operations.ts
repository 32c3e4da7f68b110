import { z } from 'zod';
import { commentBody } from '../rest/history';
import { rollbackBody } from '../rest/publishing';
import { assignBody, bulkDecisionBody, decisionBody, reviewQuery } from '../rest/reviews';
import { pushed } from '../routers/publishing';
import { ANSWERS, anyObject, listOf, pageOf } from './answers';
import type { Operation } from './operation';

const groups = z.array(anyObject).describe('Open failures that share a routine, step and error type.');

export const REVIEW_OPERATIONS: Operation[] = [
  {
    route: 'GET /api/v1/reviews',
    id: 'listReviews',
    role: 'viewer',
    summary: 'List reviews, newest first',
    query: reviewQuery,
    answer: pageOf(ANSWERS.Review).extend({ groups }),
  },
  {
    route: 'GET /api/v1/reviews/{id}',
    id: 'getReview',
    role: 'viewer',
    summary: 'Read a review',
    answer: ANSWERS.ReviewDetail,
  },
  {
    route: 'POST /api/v1/reviews/{id}/decide',
    id: 'decideReview',
    role: 'operator',
    summary: 'Decide a review',
    description: 'Answers once the decision is committed, and with 409 if another was first. `edit` needs `author`.',
    body: decisionBody,
    answer: ANSWERS.DecisionResult,
  },
  {
    route: 'POST /api/v1/reviews/decide',
    id: 'decideReviews',
    role: 'operator',
    summary: 'Decide several reviews',
    body: bulkDecisionBody,
    answer: listOf(ANSWERS.DecisionResult),
  },
  {
    route: 'POST /api/v1/runs/{id}/steps/{step}/decide',
    id: 'decideStep',
    role: 'operator',
    summary: 'Decide on a step, with or without a review',
    body: decisionBody,
    answer: ANSWERS.DecisionResult,
  },
  {
    route: 'POST /api/v1/reviews/{id}/assign',
    id: 'assignReview',
    role: 'operator',
    summary: 'Assign a review',
    body: assignBody,
    answer: ANSWERS.Review,
  },
  {
    route: 'POST /api/v1/reviews/{id}/claim',
    id: 'claimReview',
    role: 'operator',
    summary: 'Assign a review to yourself',
    answer: ANSWERS.Review,
  },
  {
    route: 'GET /api/v1/reviews/{id}/comments',
    id: 'listReviewComments',
    role: 'viewer',
    summary: "List a review's comments, oldest first",
    answer: listOf(ANSWERS.Comment),
  },
  {
    route: 'POST /api/v1/reviews/{id}/comments',
    id: 'commentOnReview',
    role: 'operator',
    summary: 'Comment on a review',
    body: commentBody,
    statuses: [201],
    answer: ANSWERS.Comment,
  },
];

export const PUBLISHING_OPERATIONS: Operation[] = [
  {
    route: 'GET /api/v1/protected',
    id: 'listProtected',
    role: 'viewer',
    summary: 'List the protected routines',
    answer: listOf(
      anyObject.describe('A `routine` with its `approvals`, `live` publication, draft and open `requests`.'),
    ),
  },
  {
    route: 'GET /api/v1/protected/{name}/publications',
    id: 'listPublications',
    role: 'viewer',
    summary: "List a routine's publications, newest first",
    answer: listOf(anyObject),
  },
  {
    route: 'POST /api/v1/protected/{name}/rollback',
    id: 'rollBack',
    role: 'admin',
    summary: 'Roll back to an earlier publication',
    body: rollbackBody,
    answer: anyObject.describe("The routine's protection, as it now stands."),
  },
  {
    route: 'GET /api/v1/publish-requests/{id}',
    id: 'getPublishRequest',
    role: 'viewer',
    summary: 'Read a request to publish',
    answer: anyObject.describe('Its `state`, `changes`, `checks`, `votes` and `hash`. Decide it as a review.'),
  },
  {
    route: 'POST /api/v1/push',
    id: 'push',
    role: 'author',
    summary: "Push a project's definitions",
    description: '`files` maps paths to texts. After a refusal, nothing has changed.',
    body: pushed,
    answer: anyObject.describe('What became of each of the `files` and `routines`.'),
  },
];

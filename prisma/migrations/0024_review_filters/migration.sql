-- CreateIndex
CREATE INDEX "Review_step_closedAt_createdAt_id_idx" ON "Review"("step", "closedAt", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Review_errorType_closedAt_createdAt_id_idx" ON "Review"("errorType", "closedAt", "createdAt", "id");

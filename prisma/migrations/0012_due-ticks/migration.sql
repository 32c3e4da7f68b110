-- CreateIndex
CREATE INDEX "Tick_outcome_idx" ON "Tick"("outcome");

-- CreateTable
CREATE TABLE "Schedule" (
    "routineId" INTEGER NOT NULL,
    "definition" TEXT,
    "nextAt" TIMESTAMP(3),
    "pausedAt" TIMESTAMP(3),
    "pausedBy" TEXT,

    CONSTRAINT "Schedule_pkey" PRIMARY KEY ("routineId")
);

-- CreateTable
CREATE TABLE "Tick" (
    "routineId" INTEGER NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "until" TIMESTAMP(3),
    "outcome" TEXT NOT NULL,
    "reason" TEXT,
    "detail" TEXT,
    "runId" TEXT,

    CONSTRAINT "Tick_pkey" PRIMARY KEY ("routineId","at")
);

-- CreateIndex
CREATE INDEX "Schedule_nextAt_idx" ON "Schedule"("nextAt");

-- AddForeignKey
ALTER TABLE "Schedule" ADD CONSTRAINT "Schedule_routineId_fkey" FOREIGN KEY ("routineId") REFERENCES "Routine"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Tick" ADD CONSTRAINT "Tick_routineId_fkey" FOREIGN KEY ("routineId") REFERENCES "Schedule"("routineId") ON DELETE CASCADE ON UPDATE CASCADE;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "chain" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "depth" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "parentId" TEXT,
ADD COLUMN     "parentStep" TEXT,
ADD COLUMN     "triggerData" TEXT;

-- CreateIndex
CREATE INDEX "Run_parentId_idx" ON "Run"("parentId");

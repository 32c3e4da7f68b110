-- AlterTable
ALTER TABLE "Review" ADD COLUMN     "approvers" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "assignee" TEXT,
ADD COLUMN     "barred" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "quorum" INTEGER NOT NULL DEFAULT 1;

-- CreateTable
CREATE TABLE "ReviewVote" (
    "reviewId" TEXT NOT NULL,
    "who" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "values" TEXT,
    "comment" TEXT,
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "ReviewVote_pkey" PRIMARY KEY ("reviewId","who")
);

-- AddForeignKey
ALTER TABLE "ReviewVote" ADD CONSTRAINT "ReviewVote_reviewId_fkey" FOREIGN KEY ("reviewId") REFERENCES "Review"("id") ON DELETE CASCADE ON UPDATE CASCADE;

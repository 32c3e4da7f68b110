-- AlterTable
ALTER TABLE "Routine" ADD COLUMN     "approvals" INTEGER,
ADD COLUMN     "diskHash" TEXT,
ADD COLUMN     "live" INTEGER;

-- AlterTable
ALTER TABLE "RoutineVersion" ADD COLUMN     "commit" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "commit" TEXT,
ADD COLUMN     "isDraft" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "version" INTEGER;

-- CreateTable
CREATE TABLE "Publication" (
    "routineId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "definitions" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "approvedBy" TEXT[],
    "request" TEXT,
    "commit" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Publication_pkey" PRIMARY KEY ("routineId","number")
);

-- CreateTable
CREATE TABLE "FileEdit" (
    "id" SERIAL NOT NULL,
    "file" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "FileEdit_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "FileEdit_file_at_idx" ON "FileEdit"("file", "at");

-- AddForeignKey
ALTER TABLE "Publication" ADD CONSTRAINT "Publication_routineId_fkey" FOREIGN KEY ("routineId") REFERENCES "Routine"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

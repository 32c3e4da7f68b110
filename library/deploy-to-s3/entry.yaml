title: Build, check compliance and deploy to S3
group: Releases
needs: [npm, tar]

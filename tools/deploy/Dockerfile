# `npm run image` builds the code and gathers this file's context in build/image.
ARG NODE_BASE_IMAGE=node:22-alpine
FROM ${NODE_BASE_IMAGE}

COPY app /app
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
WORKDIR /app
ENV NODE_ENV=production PUZZLED_HOST=0.0.0.0
EXPOSE 50051 8080
ENTRYPOINT ["node", "/app/dist/puzzled.cjs"]
CMD ["serve"]

# From the repository's root: docker build -f docker/Dockerfile -t smsfaq .
FROM python:3.14-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/smsfaq && /opt/smsfaq/bin/pip install --no-cache-dir ".[opensearch,twilio]"

FROM python:3.14-slim
# LightGBM needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 smsfaq
COPY --from=build /opt/smsfaq /opt/smsfaq
ENV PATH=/opt/smsfaq/bin:$PATH
USER 10001
WORKDIR /home/smsfaq
EXPOSE 8000
ENTRYPOINT ["smsfaq"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]

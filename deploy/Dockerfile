# One image for every service and the command line, made from the archives that `mvn package` leaves in release/target.
FROM eclipse-temurin:25.0.2_10-jre-noble AS unpacked
# The folder keeps the archives of other versions too.
ARG VERSION=0.2.0
ADD release/target/assay-${VERSION}.tar.gz release/target/assay-spark-${VERSION}.tar.gz /unpacked/
# Containers have no use for the fallback PostgreSQL.
RUN mv -T /unpacked/assay-${VERSION} /opt/assay && rm /opt/assay/app/lib/io.zonky.*

FROM eclipse-temurin:25.0.2_10-jre-noble
# The user of Spark's image has this id too, so both can write to the lake.
RUN groupadd --gid 185 assay \
    && useradd --system --uid 185 --gid 185 --create-home --home-dir /var/lib/assay assay \
    && install -d -o assay -g assay -m 700 /var/lib/assay/lake \
    && chmod 755 /var/lib/assay
COPY --from=unpacked /opt/assay /opt/assay
ENV PATH=/opt/assay:$PATH
USER 185:185
WORKDIR /var/lib/assay
CMD ["assay", "--help"]

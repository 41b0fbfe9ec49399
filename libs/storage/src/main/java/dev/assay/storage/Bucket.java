package dev.assay.storage;

import dev.assay.core.AssayException;
import dev.assay.core.Causes;
import dev.assay.core.ErrorCode;
import dev.assay.core.Zone;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** One zone's bucket, with the client that holds its credentials. */
record Bucket(String name, S3FileIO io) {
    static final String SCHEME = "s3://";

    /** Endpoint, region, mode and credentials are all given, so that the SDK looks for none of them by itself. */
    static Bucket connect(S3Settings settings, Zone zone, S3Settings.Login login, Path scratch) {
        String name = settings.bucket(zone);
        S3Client client = S3Client.builder()
                .endpointOverride(settings.endpoint())
                .region(Region.of(settings.region()))
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(
                        login instanceof S3Settings.Keys keys
                                ? StaticCredentialsProvider.create(
                                        AwsBasicCredentials.create(keys.access(), keys.secret()))
                                : DefaultCredentialsProvider.builder().build())
                .forcePathStyle(settings.pathStyle())
                // Many servers other than Amazon's refuse the newer checksums.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .httpClientBuilder(Apache5HttpClient.builder().socketTimeout(Duration.ofMinutes(2)))
                .overrideConfiguration(options -> options.defaultProfileFile(
                                ProfileFile.aggregator().build())
                        .addExecutionInterceptor(new Explanation(settings.endpoint(), zone, name)))
                .build();
        // Without a second supplier, Iceberg would load its own factory, which needs the SDKs of Glue and DynamoDB.
        S3FileIO io = new S3FileIO(() -> client, () -> {
            throw new UnsupportedOperationException("Assay has no asynchronous S3 client");
        });
        io.initialize(Map.of(
                S3FileIOProperties.STAGING_DIRECTORY,
                scratch.toString(),
                S3FileIOProperties.CHECKSUM_ENABLED,
                "true",
                "init-creation-stacktrace",
                "false"));
        return new Bucket(name, io);
    }

    String root() {
        return SCHEME + name;
    }

    String key(String location) {
        return location.substring(root().length() + 1);
    }

    /**
     * Says what to do about a failure. A missing key stays as it is, since Iceberg looks for that. It throws, because
     * the SDK lets it return only an exception of the same class.
     */
    private record Explanation(URI endpoint, Zone zone, String bucket) implements ExecutionInterceptor {
        private static final Set<Integer> TRY_LATER = Set.of(429, 500, 502, 503, 504, 507);

        @Override
        public Throwable modifyException(Context.FailedExecution context, ExecutionAttributes attributes) {
            Throwable failure = context.exception();
            if (failure instanceof NoSuchBucketException) {
                throw new AssayException(
                        ErrorCode.STORAGE_REFUSED,
                        "%s has no bucket %s for %s. Create it, or set ASSAY_S3_BUCKETS or ASSAY_S3_%s_BUCKET."
                                .formatted(endpoint, bucket, zone.label(), zone.name()),
                        failure);
            }
            if (failure instanceof S3Exception answer && answer.statusCode() == 403) {
                throw new AssayException(
                        ErrorCode.STORAGE_REFUSED,
                        "%s refused this service's credentials for the bucket %s (%s). Check the keys, and their rights to %s."
                                .formatted(
                                        endpoint,
                                        bucket,
                                        answer.awsErrorDetails().errorCode(),
                                        zone.label()),
                        failure);
            }
            if (Causes.include(failure, CertificateException.class)) {
                throw new AssayException(
                        ErrorCode.STORAGE_REFUSED,
                        "The certificate of %s is not trusted: %s. Correct ASSAY_S3_ENDPOINT, or add its issuer to Java's trust store."
                                .formatted(endpoint, failure.getMessage()),
                        failure);
            }
            if (isOutage(failure)) {
                throw new AssayException(
                        ErrorCode.STORAGE_UNREACHABLE,
                        "The bucket %s at %s is out of reach: %s".formatted(bucket, endpoint, failure.getMessage()),
                        failure);
            }
            return failure;
        }

        /** A run waits for this without limit, so credentials that cannot be found, or a local file, must not count. */
        private static boolean isOutage(Throwable failure) {
            if (failure instanceof S3Exception answer) {
                return TRY_LATER.contains(answer.statusCode());
            }
            return failure instanceof SdkClientException
                    && !(failure instanceof AbortedException)
                    && Causes.include(failure, IOException.class)
                    && !Causes.include(failure, FileSystemException.class)
                    && !Causes.includeLackOfSpace(failure);
        }
    }
}

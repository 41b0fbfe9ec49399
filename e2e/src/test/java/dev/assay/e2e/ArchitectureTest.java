package dev.assay.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.elements.GivenClassesConjunction;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules between the modules, held against the classes that they have compiled. */
class ArchitectureTest {
    private static final String LAKE = "dev.assay.tables.Lake";
    private static final Pattern MODULE = Pattern.compile("<module>(.+)</module>");

    private static JavaClasses product;

    @BeforeAll
    static void importEveryModule() throws IOException {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        product = new ClassFileImporter()
                .importPaths(MODULE.matcher(Files.readString(Stack.ROOT.resolve("pom.xml")))
                        .results()
                        .map(module -> Stack.ROOT.resolve(module.group(1)).resolve("target/classes"))
                        .filter(Files::isDirectory)
                        .toList());
    }

    /** @param modules a pattern for their folders */
    private static DescribedPredicate<JavaClass> in(String modules) {
        Pattern place = Pattern.compile(Pattern.quote(Stack.ROOT.toUri().getPath()) + "(" + modules + ")/target/.*");
        return describe(
                "are in " + modules,
                type -> type.getSource()
                        .map(source -> source.getUri().getPath())
                        .filter(place.asMatchPredicate())
                        .isPresent());
    }

    /** @param methods a pattern for their full names, without the parameters */
    private static DescribedPredicate<JavaMethodCall> to(String methods) {
        return describe(
                "the target is " + methods,
                call -> (call.getTargetOwner().getName() + "." + call.getName()).matches(methods));
    }

    private static void forbid(GivenClassesConjunction none, String... packages) {
        none.should().dependOnClassesThat().resideInAnyPackage(packages).check(product);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "contract-service",
                "ingest-service",
                "silver-service",
                "gold-service",
                "query-service",
                "workflows/worker"
            })
    void nothingDependsOnAServicesModule(String service) {
        classes()
                .that(in(service))
                .should()
                .onlyHaveDependentClassesThat(in(service))
                .check(product);
    }

    @Test
    void theLibrariesArePlainJavaButForTheKits() {
        forbid(
                noClasses().that(in("libs/(?!.*-kit/)[^/]+")),
                "io.quarkus..",
                "io.vertx..",
                "io.smallrye..",
                "io.temporal..",
                "jakarta.enterprise..",
                "jakarta.inject..",
                "jakarta.ws..",
                "org.eclipse.microprofile..",
                "dev.assay.kit..",
                "dev.assay.workflows..");
    }

    @Test
    void theCommandLineReachesAStackOnlyThroughRest() {
        forbid(
                noClasses().that(in("cli/app")),
                "dev.assay.kit..",
                "dev.assay.workflows..",
                "io.temporal..",
                "org.jdbi..");
        noClasses()
                .that(in("cli/.*"))
                .should()
                .callMethodWhere(to(LAKE + ".inPostgres"))
                .check(product);
    }

    @Test
    void workflowsPassReferencesAndNeverRows() {
        forbid(noClasses().that(in("workflows/.*")), "dev.assay.lakehouse..", "org.apache.iceberg..", "org.duckdb..");
    }

    @Test
    void aWorkflowsCodeGivesTheSameStepsWhenItIsReplayed() {
        GivenClassesConjunction stories = noClasses().that().resideInAPackage("dev.assay.workflows.definitions");
        forbid(stories, "java.sql..", "java.nio.file..", "org.jdbi..", "java.util.concurrent");
        stories.should()
                .callMethodWhere(
                        to(
                                "java.time.\\w+.now|java.time.Clock.*|java.lang.(Thread|System).*|java.(lang.Math|util.UUID).random.*"))
                .check(product);
    }

    @ParameterizedTest
    @CsvSource({
        "ingest-service, silver|gold",
        "silver-service, csv|json|xlsx",
        "gold-service, bronze|silver",
        "contract-service, bronze|silver",
        "query-service, bronze|silver"
    })
    void aServiceHasNoOtherLayersLogic(String service, String packages) {
        forbid(noClasses().that(in(service)), "dev.assay.lakehouse.[" + packages + "]..");
    }

    @Test
    void queryServiceAndTheRegistryChangeNoTable() {
        noClasses()
                .that(in("query-service|contract-service"))
                .should()
                .callMethodWhere(to(LAKE + ".(draft|purge)"))
                .check(product);
    }

    @Test
    void everyCommitGoesThroughADraft() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.assay.lakehouse.tables")
                .should()
                .callMethodWhere(to("org.apache.iceberg.*\\.commit(Transaction)?"))
                .check(product);
    }

    @Test
    void onlyTheEngineKnowsDuckDb() {
        forbid(noClasses().that().resideOutsideOfPackage("dev.assay.lakehouse.duckdb"), "org.duckdb..");
    }

    @Test
    void everyRouteSaysWhoMayCallIt() {
        methods()
                .that(describe(
                        "are routes",
                        method -> Stream.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
                                .anyMatch(verb -> method.isAnnotatedWith("jakarta.ws.rs." + verb))))
                .should()
                .beAnnotatedWith("dev.assay.kit.access.Allowed")
                .check(product);
    }

    @Test
    void packagesAreNamedForWhatTheyDo() {
        noClasses()
                .should()
                .resideInAnyPackage("..util..", "..impl..", "..dto..", "..manager..")
                .check(product);
    }
}

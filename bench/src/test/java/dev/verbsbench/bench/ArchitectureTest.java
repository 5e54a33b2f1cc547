package dev.verbsbench.bench;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.verbsbench.bench.launcher.cli.Main;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of docs/architecture.md. */
class ArchitectureTest {
    private static final Set<String> PUBLIC_PACKAGES = Set.of(
            "dev.verbsbench.bindings", "dev.verbsbench.fixtures", "dev.verbsbench.results", "dev.verbsbench.spi");

    private static final JavaClasses OURS = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(place -> !place.contains("jmh_generated") && !place.contains("/bindings/generated/"))
            .importPackages("dev.verbsbench");

    @Test
    void modulesDependOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("bench")
                .definedBy("dev.verbsbench.bench..")
                .layer("fixtures")
                .definedBy("dev.verbsbench.fixtures..")
                .layer("bindings")
                .definedBy("dev.verbsbench.bindings..")
                .layer("results")
                .definedBy("dev.verbsbench.results..")
                .whereLayer("bench")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("fixtures")
                .mayOnlyBeAccessedByLayers("bench")
                .whereLayer("bindings")
                .mayOnlyBeAccessedByLayers("bench", "fixtures")
                .whereLayer("results")
                .mayOnlyBeAccessedByLayers("bench")
                .check(OURS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bench", "results.internal"})
    void packagesHaveNoCycle(String parent) {
        slices().matching("dev.verbsbench." + parent + ".(**)")
                .should()
                .beFreeOfCycles()
                .check(OURS);
    }

    @Test
    void thePartsOfBenchDependOneWay() {
        String bench = "dev.verbsbench.bench.";
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("launcher")
                .definedBy(bench + "launcher..")
                .layer("tools")
                .definedBy(bench + "tools..")
                .layer("benchmarks")
                .definedBy(bench + "verbs..")
                .layer("fork")
                .definedBy(bench + "fork..")
                .layer("binding")
                .definedBy(bench + "binding..")
                .layer("shared")
                .definedBy(
                        bench + "peer..",
                        bench + "host",
                        bench + "ethernet",
                        bench + "process",
                        bench + "command",
                        bench + "olderjdk")
                .whereLayer("launcher")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("tools")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("benchmarks")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("fork")
                .mayOnlyBeAccessedByLayers("launcher", "benchmarks", "tools")
                .whereLayer("binding")
                .mayOnlyBeAccessedByLayers("launcher", "benchmarks", "fork")
                .ignoreDependency(type(Main.class), resideInAPackage(bench + "tools.."))
                .ensureAllClassesAreContainedInArchitectureIgnoring(not(resideInAPackage(bench + ".")))
                .check(OURS);
    }

    @Test
    void noTwoFilesHoldClassesOfOneName() {
        assertThat(OURS.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void queuePairsAreSetUpInOnePlace() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.verbsbench.bindings..")
                .and()
                .doNotHaveSimpleName("QueuePairs")
                .should()
                .callMethodWhere(target(nameMatching("toInit|toReadyToReceive|toReadyToSend")))
                .check(OURS);
    }

    /** So whatever a benchmark here can do with a connection, a user's can too. */
    @Test
    void theFixturesHaveNoPackageButTheirApi() {
        classes()
                .that()
                .resideInAPackage("dev.verbsbench.fixtures..")
                .should()
                .resideInAPackage("dev.verbsbench.fixtures")
                .check(OURS);
    }

    @Test
    void onlyTheBenchModuleKnowsJmh() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.verbsbench.bench..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.openjdk.jmh..")
                .check(OURS);
    }

    @Test
    void resultsMakeNoNativeCallAndSoRunAnywhere() {
        noClasses()
                .that()
                .resideInAPackage("dev.verbsbench.results..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.lang.foreign..")
                .check(OURS);
    }

    @Test
    void whatRunsInAForkKnowsNothingOfResults() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..bench.verbs..",
                        "..bench.fork..",
                        "..bench.binding",
                        "..bench.peer..",
                        "..bench.host",
                        "..bench.ethernet",
                        "..bench.process")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..bench.command", "dev.verbsbench.results..")
                .check(OURS);
    }

    @Test
    void everyOtherPackageOfTheLibrariesIsInternal() {
        classes()
                .that()
                .resideOutsideOfPackages(PUBLIC_PACKAGES.toArray(String[]::new))
                .and()
                .resideOutsideOfPackage("dev.verbsbench.bench..")
                .should()
                .resideInAPackage("..internal..")
                .check(OURS);
    }

    @Test
    void thePublicApiShowsNoInternalType() {
        List<JavaMember> api = OURS.stream()
                .filter(type -> PUBLIC_PACKAGES.contains(type.getPackageName()) && isVisible(type))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();

        assertThat(api)
                .isNotEmpty()
                .allSatisfy(member -> assertThat(member.getAllInvolvedRawTypes())
                        .as(member.getFullName())
                        .noneMatch(resideInAPackage("dev.verbsbench..internal..")));
    }

    private static boolean isVisible(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true);
    }
}

package org.loops.dsl.tests;

import static com.google.common.collect.ImmutableMultiset.toImmutableMultiset;
import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Sets;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodReference;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.emf.ecore.EObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Tools;

/** The packages import only what the manual says, and none grows past a folder's worth. */
class ArchitectureTest {
  private static final String TOP = "org.loops.dsl";
  private static final String GROUND = "diagnostics term arch ir flow machine";
  private static final String[] TARGETS = {TOP + ".x86..", TOP + ".arm..", TOP + ".riscv.."};
  private static final Pattern TESTS = Pattern.compile(".*(/org/loops/dsl/tests/|Test[.$]).*");
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.matches(TESTS))
          .importPackages(TOP);
  private static final JavaClasses COMPILER =
      PRODUCT.that(not(resideInAnyPackage(TOP + ".ide..", TOP + ".syntax.ide..")));

  /** Each package of the compiler, with all that it may import. */
  private static final Map<String, String> IMPORTS =
      Map.ofEntries(
          Map.entry("diagnostics", ""),
          Map.entry("term", ""),
          Map.entry("arch", "term"),
          Map.entry("ir", "diagnostics term arch"),
          Map.entry("flow", "diagnostics term arch ir"),
          Map.entry("machine", "diagnostics term arch ir"),
          Map.entry("syntax", "diagnostics"),
          Map.entry("frontend", "syntax " + GROUND),
          Map.entry("interpreter", GROUND),
          Map.entry("lowering", GROUND),
          Map.entry("plain", GROUND),
          Map.entry("expansion", GROUND),
          Map.entry("spills", GROUND),
          Map.entry("deadcode", GROUND),
          Map.entry("checks.variables", GROUND),
          Map.entry("checks.msf", GROUND),
          Map.entry("checks.secrets", "checks.msf " + GROUND),
          Map.entry("checks.safety", GROUND),
          Map.entry("checks.safety.domain", "term ir"),
          Map.entry("checks.bounds", GROUND),
          Map.entry("webs", GROUND),
          Map.entry("memory", GROUND),
          Map.entry("regalloc", GROUND),
          Map.entry("validator", GROUND),
          Map.entry("x86.read", "x86.isa " + GROUND),
          Map.entry("backend", GROUND),
          Map.entry("x86", "backend plain lowering.vector " + GROUND),
          Map.entry("x86.vector", "x86.isa lowering.vector " + GROUND),
          Map.entry("x86.plain", "x86.isa plain " + GROUND),
          Map.entry("x86.isa", "term arch"),
          Map.entry("x86.select", "x86.isa backend " + GROUND),
          Map.entry("x86.finish", "x86.isa backend " + GROUND),
          Map.entry("x86.emit", "x86.isa backend " + GROUND),
          Map.entry("arm", "backend plain " + GROUND),
          Map.entry("arm.isa", "term arch ir machine"),
          Map.entry("riscv", "backend plain " + GROUND),
          Map.entry("arm.read", "arm.isa " + GROUND),
          Map.entry("riscv.read", "riscv.isa " + GROUND),
          Map.entry("riscv.isa", "term arch machine"));

  static Set<String> packages() {
    return IMPORTS.keySet();
  }

  @ParameterizedTest
  @MethodSource("packages")
  void aPackageImportsOnlyWhatItMay(String name) {
    String[] allowed =
        Stream.of((name + " " + IMPORTS.get(name)).split(" "))
            .map(each -> TOP + "." + each + "..")
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(allowed[0])
        .should()
        .dependOnClassesThat(resideInAPackage(TOP + "..").and(not(resideInAnyPackage(allowed))))
        .check(COMPILER);
  }

  @Test
  void theOtherLoweringsKnowNothingOfVectorLoops() {
    noClasses()
        .that()
        .resideInAPackage(TOP + ".lowering")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(TOP + ".lowering.vector")
        .check(COMPILER);
  }

  @Test
  void everyPackageHasItsRule() {
    String[] ruled =
        packages().stream().map(each -> TOP + "." + each + "..").toArray(String[]::new);
    noClasses()
        .that()
        .resideOutsideOfPackages(ruled)
        .should()
        .resideOutsideOfPackages(TOP, TOP + ".driver", TOP + ".xtext")
        .check(COMPILER);
  }

  @Test
  void xtextGoesThroughThePipeline() {
    String[] allowed = {
      TOP, TOP + ".xtext", TOP + ".diagnostics", TOP + ".syntax..", TOP + ".frontend"
    };
    noClasses()
        .that()
        .resideInAPackage(TOP + ".xtext")
        .should()
        .dependOnClassesThat(resideInAPackage(TOP + "..").and(not(resideInAnyPackage(allowed))))
        .check(COMPILER);
  }

  @Test
  void oneClassOfTheDriverNamesTheProcessor() {
    noClasses()
        .that(not(resideInAnyPackage(TARGETS)).and(not(belongTo(name(TOP + ".driver.Processor")))))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(TARGETS)
        .check(PRODUCT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ir",
        "validator",
        "frontend",
        "lowering",
        "lowering.vector",
        "plain",
        "checks.secrets",
        "backend",
        "x86",
        "ide.lsp"
      })
  void subPackagesFormNoCycle(String parent) {
    slices().matching(TOP + "." + parent + ".(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void noFolderHasMoreThanThirtyFiles() {
    Multiset<Path> folders = sources().map(Path::getParent).collect(toImmutableMultiset());

    assertThat(Multisets.filter(folders, folder -> folders.count(folder) > 30).elementSet())
        .isEmpty();
  }

  private static Stream<Path> sources() {
    return Stream.of("org.loops.dsl", "org.loops.dsl.ide")
        .flatMap(
            module -> Tools.filesUnder(Tools.ROOT.resolve(module + "/src/main"), ".java").stream())
        .filter(file -> !file.endsWith("package-info.java"));
  }

  /** A few classes may be halves of one idea, as a sealed interface and its records are. */
  @Test
  void theReadersOfTheFrontEndAreInLayers() {
    MutableGraph<String> uses = GraphBuilder.directed().allowsSelfLoops(true).build();
    for (JavaClass each : COMPILER.that(resideInAPackage(TOP + ".frontend.."))) {
      each.getDirectDependenciesFromSelf().stream()
          .map(use -> use.getTargetClass())
          .filter(used -> used.getPackageName().startsWith(TOP + ".frontend"))
          .forEach(used -> uses.putEdge(file(each), file(used)));
    }
    for (String file : uses.nodes()) {
      Set<String> cycle =
          Sets.intersection(
              Graphs.reachableNodes(uses, file),
              Graphs.reachableNodes(Graphs.transpose(uses), file));
      assertWithMessage("the cycle %s", cycle).that(cycle.size()).isAtMost(3);
    }
  }

  private static String file(JavaClass type) {
    return type.getBaseComponentType().getName().replaceAll(".*\\.|\\$.*", "");
  }

  @Test
  void noTwoFilesShareAName() {
    assertThat(sources().map(Path::getFileName).toList()).containsNoDuplicates();
  }

  @Test
  void emfStopsAtTheFrontEnd() {
    noClasses()
        .that()
        .resideOutsideOfPackages(TOP + ".syntax..", TOP + ".frontend..", TOP + ".xtext..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.eclipse.emf..")
        .check(COMPILER);
  }

  /** One such reference keeps all of EMF out of the class-data archive, and slows every start. */
  @Test
  void noMethodReferenceNamesTheSyntaxTree() {
    assertThat(
            COMPILER.stream()
                .flatMap(each -> each.getMethodReferencesFromSelf().stream())
                .filter(reference -> reference.getTargetOwner().isAssignableTo(EObject.class))
                .map(JavaMethodReference::getDescription)
                .toList())
        .isEmpty();
  }

  /** Xtext generates such fields for the syntax. */
  @Test
  void noStaticFieldCanChange() {
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat()
        .resideOutsideOfPackage(TOP + ".syntax..")
        .should()
        .beFinal()
        .check(COMPILER);
  }
}

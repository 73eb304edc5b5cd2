package org.loops.dsl.tests;

import static com.google.common.truth.Truth.assertThat;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodReference;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.eclipse.emf.ecore.EObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No pass imports another: they meet only in the ground packages. */
class ArchitectureTest {
  private static final String TOP = "org.loops.dsl";
  private static final String GROUND = "diagnostics arch x86.isa ir flow machine";
  private static final JavaClasses COMPILER =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/org/loops/dsl/tests/"))
          .withImportOption(location -> !location.contains("/org/loops/dsl/ide/"))
          .importPackages(TOP);

  @ParameterizedTest
  @CsvSource({
    "diagnostics, ''",
    "arch, x86.isa",
    "x86.isa, arch",
    "flow, diagnostics arch ir",
    "ir, diagnostics arch",
    "machine, diagnostics arch x86.isa ir",
    "syntax, diagnostics",
    "frontend, syntax " + GROUND,
    "interpreter, " + GROUND,
    "lowering, " + GROUND,
    "plain, " + GROUND,
    "expansion, " + GROUND,
    "memory, " + GROUND,
    "x86.select, " + GROUND,
    "regalloc, " + GROUND,
    "x86.emit, " + GROUND
  })
  void packageImportsOnly(String name, String allowed) {
    String[] packages =
        Stream.of((name + " " + allowed).split(" "))
            .map(each -> TOP + "." + each + "..")
            .toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(packages[0])
        .should()
        .dependOnClassesThat(resideInAPackage(TOP + "..").and(not(resideInAnyPackage(packages))))
        .check(COMPILER);
  }

  @Test
  void emfStopsAtTheFrontEnd() {
    noClasses()
        .that()
        .resideOutsideOfPackages(TOP + ".syntax..", TOP + ".frontend..")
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

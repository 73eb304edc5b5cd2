package org.loops.dsl.tests.xtext;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.Iterables;
import com.google.inject.Injector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.emf.ecore.resource.ResourceSet;
import org.eclipse.xtext.ISetup;
import org.eclipse.xtext.diagnostics.Severity;
import org.eclipse.xtext.resource.XtextResource;
import org.eclipse.xtext.resource.XtextResourceSet;
import org.eclipse.xtext.service.OperationCanceledManager;
import org.eclipse.xtext.util.CancelIndicator;
import org.eclipse.xtext.util.LazyStringInputStream;
import org.eclipse.xtext.validation.CheckMode;
import org.eclipse.xtext.validation.IResourceValidator;
import org.eclipse.xtext.validation.Issue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.syntax.JasminStandaloneSetup;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;

/** Uses the language as an Xtext host does: through the setup, a resource set and Xtext's types. */
class ValidatorTest {
  private static final Injector INJECTOR =
      new JasminStandaloneSetup().createInjectorAndDoEMFRegistration();
  private static final String USES_N = "export fn f() -> reg u64 { reg u64 r = N; return r; }\n";

  private final Path directory = Tools.directory();
  private final ResourceSet resources = INJECTOR.getInstance(XtextResourceSet.class);

  @Test
  void theTestProgramsGetTheDiagnosticsOfTheCompiler() {
    List<Path> programs =
        Tools.filesUnder(Tools.RESOURCES.resolve("programs"), ".jazz").stream()
            .filter(file -> Tools.read(file).matches("(?s).*// (error|warning) .*"))
            .toList();
    assertThat(programs).isNotEmpty();
    for (Path file : programs) {
      assertWithMessage("%s", file)
          .that(
              validate(load(uri(file), Tools.read(file))).stream()
                  .map(issue -> issue.getCode() + " " + issue.getOffset() + "+" + issue.getLength())
                  .toList())
          .containsExactlyElementsIn(
              Compiled.file(file).diagnostics().stream()
                  .map(
                      each ->
                          "%s %d+%d"
                              .formatted(
                                  each.code().id(),
                                  each.span().start(),
                                  each.span().text().length()))
                  .toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\uFEFF\n"})
  void anIssueHasTheCodeAndTheRangeInTheHostsText(String firstLine) {
    String text = firstLine + "/* \uD83D\uDE00 */ param int A = missing;";
    Issue issue = only(validate(unsaved("a.jazz", text)));
    assertThat(issue.getCode()).isEqualTo("E0201");
    assertThat(issue.getSeverity()).isEqualTo(Severity.ERROR);
    assertThat(issue.getMessage()).contains("`missing`");
    assertThat(issue.getOffset()).isEqualTo(text.indexOf("missing"));
    assertThat(issue.getLength()).isEqualTo("missing".length());
    assertThat(List.of(issue.getLineNumber(), issue.getColumn())).containsExactly(2, 24).inOrder();
    assertThat(List.of(issue.getLineNumberEnd(), issue.getColumnEnd()))
        .containsExactly(2, 31)
        .inOrder();
    assertThat(resources.getEObject(issue.getUriToProblem(), false)).isNotNull();
  }

  @Test
  void anEditCountsBeforeItIsSaved() {
    Path file = Tools.write(directory.resolve("a.jazz"), USES_N);
    XtextResource resource = (XtextResource) resources.getResource(uri(file), true);
    assertThat(codes(validate(resource))).containsExactly("E0201");
    resource.update(0, 0, "param int N = 1;\n");
    assertThat(validate(resource)).isEmpty();
  }

  @Test
  void anEmptyFileHasNoIssues() {
    assertThat(validate(unsaved("a.jazz", ""))).isEmpty();
  }

  @Test
  void aSyntaxErrorIsReportedOnceInTheCompilersWords() {
    Resource resource = unsaved("a.jazz", "param int A = 1\nparam int B = 2;");
    assertThat(resource.getErrors()).isNotEmpty();
    Issue issue = only(validate(resource));
    assertThat(issue.isSyntaxError()).isTrue();
    assertThat(issue.getMessage()).isEqualTo("expected `;` after `1`");
  }

  @Test
  void aRequiredFileComesFromTheHostOrElseFromTheDisk() {
    Tools.write(directory.resolve("n.jinc"), "param int N = 1;");
    Resource program = unsaved("a.jazz", "require \"n.jinc\"\n" + USES_N);
    assertThat(validate(program)).isEmpty();
    unsaved("n.jinc", "param int M = 1;");
    assertThat(codes(validate(program))).containsExactly("E0201");
  }

  @Test
  void resourcesThatAreNoFilesCanRequireEachOther() {
    load(URI.createURI("inmemory:/project/n.jinc"), "param int N = 1;");
    assertThat(
            validate(
                load(URI.createURI("inmemory:/project/a.jazz"), "require \"n.jinc\"\n" + USES_N)))
        .isEmpty();
  }

  @Test
  void anIncludedFileIsCheckedInItsProgram() {
    Resource part = unsaved("part.jinc", USES_N);
    assertThat(codes(validate(part))).containsExactly("E0201");
    unsaved("a.jazz", "param int N = 1;\nrequire \"part.jinc\"\nparam int B = missing;");
    assertThat(validate(part)).isEmpty();
  }

  @Test
  void anErrorInARequiredFileMarksTheProgram() {
    Path part = Tools.write(directory.resolve("part.jinc"), USES_N);
    Issue issue = only(validate(unsaved("a.jazz", "\nrequire \"part.jinc\"")));
    assertThat(issue.getLineNumber()).isEqualTo(1);
    assertThat(issue.getMessage()).startsWith(part + ":1:40: ");
  }

  @Test
  void theFastCheckStopsAfterTheFrontEnd() {
    XtextResource resource =
        unsaved(
            "a.jazz", "export fn f(reg ptr u64[2] a) -> reg u64 { reg u64 r = a[2]; return r; }");
    assertThat(validator(resource).validate(resource, CheckMode.FAST_ONLY, null)).isEmpty();
    assertThat(only(validate(resource)).getSeverity()).isEqualTo(Severity.ERROR);
  }

  @Test
  void cancellingEndsItAsXtextExpects() {
    XtextResource resource = unsaved("a.jazz", USES_N);
    Throwable thrown =
        assertThrows(
            Throwable.class,
            () -> validator(resource).validate(resource, CheckMode.ALL, () -> true));
    assertThat(new OperationCanceledManager().isOperationCanceledException(thrown)).isTrue();
  }

  @Test
  void theSetupThatXtextsLanguageServersFindHasItToo() {
    ISetup setup = Iterables.getOnlyElement(ServiceLoader.load(ISetup.class));
    IResourceValidator validator =
        setup.createInjectorAndDoEMFRegistration().getInstance(IResourceValidator.class);
    assertThat(codes(validator.validate(unsaved("a.jazz", USES_N), CheckMode.ALL, null)))
        .containsExactly("E0201");
  }

  private XtextResource unsaved(String name, String text) {
    return load(uri(directory.resolve(name)), text);
  }

  private XtextResource load(URI uri, String text) {
    XtextResource resource = (XtextResource) resources.createResource(uri);
    try {
      resource.load(new LazyStringInputStream(text), Map.of());
    } catch (IOException impossible) {
      throw new AssertionError(impossible);
    }
    return resource;
  }

  private static URI uri(Path file) {
    return URI.createFileURI(file.toString());
  }

  private static IResourceValidator validator(Resource resource) {
    return ((XtextResource) resource).getResourceServiceProvider().getResourceValidator();
  }

  private static List<Issue> validate(Resource resource) {
    return validator(resource).validate(resource, CheckMode.ALL, CancelIndicator.NullImpl);
  }

  private static List<String> codes(List<Issue> issues) {
    return issues.stream().map(Issue::getCode).toList();
  }

  private static Issue only(List<Issue> issues) {
    return Iterables.getOnlyElement(issues);
  }
}

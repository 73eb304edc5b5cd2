package org.loops.dsl.xtext;

import com.google.inject.Inject;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.xtext.resource.XtextResource;
import org.eclipse.xtext.service.OperationCanceledManager;
import org.eclipse.xtext.util.CancelIndicator;
import org.eclipse.xtext.validation.CheckMode;
import org.eclipse.xtext.validation.CheckType;
import org.eclipse.xtext.validation.Issue;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.PassFailure;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Pipeline.Checked;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.syntax.ProgramValidator;

/**
 * Runs the front end as Xtext's fast check, and the other passes as its normal one. It replaces
 * Xtext's whole resource validator, which would add the generated parser's version of each syntax
 * error to the compiler's.
 */
public class JasminValidator implements ProgramValidator {
  private static final Pattern LIBRARY =
      Pattern.compile("([^=%1$s]+)=([^%1$s]+)".formatted(File.pathSeparator));

  @Inject private OperationCanceledManager cancellation;

  @Override
  public List<Issue> validate(Resource resource, CheckMode mode, CancelIndicator indicator) {
    if (!(resource instanceof XtextResource parsed) || parsed.getParseResult() == null) {
      return List.of();
    }
    Observer observer =
        new Observer() {
          @Override
          public boolean isCancelled() {
            return indicator != null && indicator.isCanceled();
          }
        };
    try {
      return validate(parsed, mode, observer);
    } catch (CancellationException cancelled) {
      cancellation.throwOperationCanceledException();
      throw cancelled;
    } catch (PassFailure bug) {
      return List.of(new Issues(parsed).of(bug));
    }
  }

  private List<Issue> validate(XtextResource resource, CheckMode mode, Observer observer) {
    Path path = HostSources.pathOf(resource);
    HostSources sources = new HostSources(resource);
    Options options = Options.builder().libraries(libraries()).sources(sources).build();
    Issues issues = new Issues(resource);

    // A `.jinc` file may use the names of the program that requires it.
    List<Path> programs = HostSources.isProgram(path) ? List.of() : sources.programs();
    Optional<Checked> requirer =
        programs.stream()
            .map(program -> Pipeline.check(program, options, observer))
            .filter(program -> program.source().files().stream().anyMatch(issues::isThisFile))
            .findFirst();
    Checked checked = requirer.orElseGet(() -> Pipeline.check(path, options, observer));
    List<Diagnostic> diagnostics =
        mode.shouldCheck(CheckType.NORMAL)
            ? Pipeline.compile(checked, options, observer).diagnostics()
            : checked.diagnostics();

    Set<Diagnostic> fast = Set.copyOf(checked.diagnostics());
    List<Issue> found = new ArrayList<>();
    for (Diagnostic each : diagnostics) {
      CheckType type = fast.contains(each) ? CheckType.FAST : CheckType.NORMAL;
      // A program must not look sound when one of its files is not.
      boolean isShown =
          issues.isThisFile(each.span().file()) || (each.isError() && requirer.isEmpty());
      if (isShown && mode.shouldCheck(type)) {
        found.add(issues.of(each, type));
      }
    }
    return found;
  }

  /** The directory of each name that may follow {@code from}: by default, those of JASMINPATH. */
  protected Map<String, Path> libraries() {
    Map<String, Path> directories = new HashMap<>();
    LIBRARY
        .matcher(System.getenv().getOrDefault("JASMINPATH", ""))
        .results()
        .forEach(entry -> directories.put(entry.group(1), Path.of(entry.group(2))));
    return directories;
  }
}

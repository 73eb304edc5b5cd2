package org.loops.dsl.frontend.context;

import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.syntax.ast.AnnotatedItem;
import org.loops.dsl.syntax.ast.FunctionDefinition;
import org.loops.dsl.syntax.ast.Item;
import org.loops.dsl.syntax.ast.Name;

/** Reports a name that nothing declares, once in each item, with a guess at what was meant. */
public final class UnknownNames {

  /** What a name was taken for. */
  enum Sought {
    VARIABLE,
    TYPE,
    FUNCTION
  }

  private record Mistake(Sought sought, String name, EObject item) {}

  private final Context context;
  private final Function<Name, Optional<Symbol>> namesakes;
  private final Set<Mistake> reported = new HashSet<>();
  private final Set<String> expected = new HashSet<>();
  private boolean anyExpected;

  UnknownNames(Context context, Function<Name, Optional<Symbol>> namesakes) {
    this.context = context;
    this.namesakes = namesakes;
  }

  public void expect(Set<String> words) {
    expected.addAll(words);
  }

  /** Some declarations went unread, so from here on an unknown name is not reported. */
  public void expectAny() {
    anyExpected = true;
  }

  RuntimeException refuse(Name name, Sought sought, Stream<String> known) {
    String text = name.getText();
    EObject item = name;
    while (!(item instanceof Item)) {
      item = item.eContainer();
    }
    boolean lost = anyExpected || expected.contains(text.substring(text.lastIndexOf(':') + 1));
    if (lost || !reported.add(new Mistake(sought, text, item))) {
      return new AlreadyReported();
    }
    String noun = sought.name().toLowerCase(Locale.ROOT);
    Diagnostic error =
        context.error(Code.UNKNOWN_NAME, name, "there is no %s `%s`".formatted(noun, text));
    Optional<Symbol> namesake = namesakes.apply(name);
    if (namesake.isPresent()) {
      String kind = namesake.get().kind().name().toLowerCase(Locale.ROOT);
      return new Refusal(
          error.label(namesake.get().declaration(), "this `%s` is a %s".formatted(text, kind)));
    }
    if (context.nearMiss.isExhausted()) {
      return new Refusal(error);
    }
    Optional<Diagnostic> certain =
        sought == Sought.FUNCTION ? notYetDefined(name, item) : swallowedLetter(error);
    Diagnostic guessed = context.nearMiss.suggest(error, text, () -> known);
    return new Refusal(certain.orElse(guessed));
  }

  private Optional<Diagnostic> notYetDefined(Name name, EObject caller) {
    String text = name.getText();
    if (caller instanceof FunctionDefinition own && own.getName().getText().equals(text)) {
      String message = "`%s` calls itself, and Jasmin has no recursion".formatted(text);
      return Optional.of(context.error(Code.UNKNOWN_NAME, name, message));
    }
    for (Item other : context.tree().items()) {
      Item item = other;
      while (item instanceof AnnotatedItem annotated) {
        item = annotated.getItem();
      }
      if (item instanceof FunctionDefinition later && later.getName().getText().equals(text)) {
        return Optional.of(
            context
                .error(
                    Code.UNKNOWN_NAME, name, "`%s` is called before it is defined".formatted(text))
                .label(context.span(later.getName()), "defined here")
                .cure("move a function above those that call it"));
      }
    }
    return Optional.empty();
  }

  /** {@code i<size} is read as {@code i <s ize}. */
  private static Optional<Diagnostic> swallowedLetter(Diagnostic error) {
    Span span = error.span();
    Span before = span.between(Math.max(0, span.start() - 2), span.start());
    if (!before.text().matches("[<>=/%][sur]")) {
      return Optional.empty();
    }
    Span letter = span.between(span.start() - 1, span.start());
    String cure = "the `%s` belongs to the operator; if `%s` was meant, put a space before it";
    Fix space = Fix.insertBefore("Add a space after the operator", letter, " ");
    return Optional.of(
        error.cure(cure.formatted(letter.text(), letter.text() + span.text())).fix(space));
  }
}

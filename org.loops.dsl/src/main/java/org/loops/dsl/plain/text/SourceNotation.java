package org.loops.dsl.plain.text;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.print.Notation;
import org.loops.dsl.ir.print.Transcript;

/**
 * Spells the body of a function that has changed. A statement that is still what the source says
 * keeps the source's text, and so does a constant in one that is not.
 */
final class SourceNotation implements Notation {
  private final Transcript.Excerpt text;
  private final FlatNames names;
  private final Locals locals;
  private final List<Fix.Edit> edits;
  private final Map<Expr.Constant, Span> constants;
  private final java.util.function.Function<Span, String> marks;

  /**
   * For each statement of the source that is intact, what the front end made of it. That is several
   * statements where it names a combination of flags.
   */
  private final Map<Span, List<Statement>> intact;

  SourceNotation(
      Function source,
      Function function,
      Transcript.Excerpt text,
      FlatNames names,
      Locals locals,
      Map<Expr.Constant, Span> constants,
      java.util.function.Function<Span, String> marks) {
    this.text = text;
    this.names = names;
    this.locals = locals;
    this.edits = names.edits(text);
    this.constants = constants;
    this.marks = marks;
    this.intact =
        new HashMap<>(Maps.difference(bySpan(source), bySpan(function)).entriesInCommon());
    intact.keySet().removeIf(text::hasLiberty);
    intact.values().removeIf(made -> made.stream().anyMatch(this::hasRenamed));
  }

  private static Map<Span, List<Statement>> bySpan(Function function) {
    return Statement.flatten(function.body()).stream()
        .filter(statement -> statement.blocks().isEmpty())
        .collect(Collectors.groupingBy(statement -> statement.site().span()));
  }

  private boolean hasRenamed(Statement statement) {
    return statement.effects().mentions().stream().anyMatch(locals::isRenamed);
  }

  @Override
  public String variable(Variable variable) {
    return locals.name(variable);
  }

  @Override
  public String function(String qualified) {
    return names.function(qualified);
  }

  @Override
  public Optional<String> written(Statement statement) {
    Span span = statement.site().span();
    if (!intact.containsKey(span)) {
      return Optional.empty();
    }
    if (!statement.equals(intact.get(span).get(0))) {
      return Optional.of("");
    }
    // An initial value stands in a declaration, which has the semicolon.
    String written = SourceText.oneLine(span, edits);
    return Optional.of(written.endsWith(";") ? written : written + ";");
  }

  @Override
  public Optional<String> written(Expr.Constant constant) {
    return Optional.ofNullable(constants.get(constant))
        .filter(span -> text.span().contains(span) && !text.hasLiberty(span))
        .map(span -> SourceText.oneLine(span, edits));
  }

  @Override
  public String remark(Site site) {
    return marks.apply(site.span());
  }
}

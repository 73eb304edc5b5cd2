package org.loops.dsl.ir.print;

import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Variable;

/**
 * The program as it is written, for output that must keep the programmer's own text. It lists the
 * definitions in the order of reading, out of their files and their namespaces.
 *
 * @param constants the text that each constant was computed from, by identity
 */
public record Transcript(List<Definition> definitions, Map<Expr.Constant, Span> constants) {
  /** One item of a file. */
  public sealed interface Definition {
    Excerpt text();
  }

  /** A param or a type. */
  public record Alias(Excerpt text) implements Definition {}

  /** A global, which may be computed from earlier ones. */
  public record GlobalText(Excerpt text, Name name, Variable variable) implements Definition {}

  /** An {@code exec} of the function of that qualified name. */
  public record ExecText(Excerpt text, String function) implements Definition {}

  /**
   * A function under its qualified name.
   *
   * @param unannotated the definition from its first keyword on
   * @param locals in the order of their declarations
   */
  public record FunctionText(
      Excerpt text, String name, Span unannotated, Span body, List<Local> locals)
      implements Definition {}

  /** A variable, with the annotations written before it, and the text of its storage and type. */
  public record Local(Variable variable, Annotations annotations, Span kind) {}

  /**
   * The text of a definition.
   *
   * @param respellings the edits that make today's Jasmin of it
   * @param liberties the parts that only loopc takes as they stand, and that no edit mends
   * @param mentions its own name, and each use of another definition
   */
  public record Excerpt(
      Span span, List<Fix.Edit> respellings, List<Span> liberties, List<Mention> mentions) {
    public boolean hasLiberty(Span part) {
      return liberties.stream().anyMatch(part::contains);
    }
  }

  /** A place that names a definition. */
  public record Mention(Span span, Name name) {}

  /** A param or a global that hides an earlier one has the same name. */
  public record Name(Space space, String qualified) {}

  /** Each of these has names of its own. */
  public enum Space {
    VALUE,
    TYPE,
    FUNCTION
  }
}

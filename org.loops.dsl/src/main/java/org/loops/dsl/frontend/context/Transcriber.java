package org.loops.dsl.frontend.context;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.print.Transcript;

/**
 * Builds the {@link Transcript}, from which plain Jasmin keeps the programmer's own text. For
 * {@code x = N * 8;} it notes that {@code N} names a param, and that the folded constant was
 * spelled {@code N * 8}.
 */
public final class Transcriber {
  private final IdentityHashMap<Expr.Constant, Span> constants = new IdentityHashMap<>();
  private final List<Transcript.Definition> definitions = new ArrayList<>();

  /** The results of bit operators on {@code int}s, by identity, each with its operator. */
  private final IdentityHashMap<Expr, Span> bitOperators = new IdentityHashMap<>();

  // These two are filled in as the walk goes through one definition.
  private Transcript.Excerpt text;
  private List<Transcript.Local> locals;

  public Transcript transcript() {
    return new Transcript(List.copyOf(definitions), Collections.unmodifiableMap(constants));
  }

  public void startDefinition(Span span) {
    text = new Transcript.Excerpt(span, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    locals = new ArrayList<>();
    bitOperators.clear();
  }

  public void addAlias() {
    definitions.add(new Transcript.Alias(text));
  }

  public void addGlobal(String qualified, Variable variable) {
    Transcript.Name name = new Transcript.Name(Transcript.Space.VALUE, qualified);
    definitions.add(new Transcript.GlobalText(text, name, variable));
  }

  public void addExec(String function) {
    definitions.add(new Transcript.ExecText(text, function));
  }

  public void addFunction(String name, Span unannotated, Span body) {
    definitions.add(new Transcript.FunctionText(text, name, unannotated, body, locals));
  }

  public void local(Transcript.Local local) {
    locals.add(local);
  }

  /** A declaration or a use. Only the names of definitions count. */
  void mention(Span span, Symbol symbol) {
    Transcript.Space space =
        switch (symbol.kind()) {
          case PARAM, GLOBAL -> Transcript.Space.VALUE;
          case TYPE -> Transcript.Space.TYPE;
          case FUNCTION -> Transcript.Space.FUNCTION;
          case NAMESPACE, PARAMETER, VARIABLE -> null;
        };
    if (space != null) {
      text.mentions()
          .add(new Transcript.Mention(span, new Transcript.Name(space, symbol.qualifiedName())));
    }
  }

  void respell(List<Fix.Edit> edits) {
    text.respellings().addAll(edits);
  }

  /** Replaces the text of the span, and forgets all that was noted within it. */
  public void replace(Span span, String replacement) {
    text.respellings().removeIf(edit -> span.contains(edit.span()));
    text.mentions().removeIf(mention -> span.contains(mention.span()));
    text.liberties().removeIf(span::contains);
    text.respellings().add(new Fix.Edit(span, replacement));
  }

  /**
   * Notes text that jasminc would refuse or read in another way, so that plain Jasmin prints it
   * anew instead of copying it.
   */
  public void liberty(Span span) {
    text.liberties().add(span);
  }

  /** jasminc computes this {@code int} on words of 256 bits, and gives it their type. */
  public Expr computedOnWords(Expr integer, Span operator) {
    bitOperators.put(integer, operator);
    liberty(operator);
    return integer;
  }

  /** Only the low bits of this {@code int} matter, and those jasminc gets right. */
  public void usedAsWord(Expr integer) {
    if (bitOperators.containsKey(integer)) {
      text.liberties().remove(bitOperators.remove(integer));
    }
  }

  /** jasminc also gets an index right, but only as an index, so its text is not kept for reuse. */
  public void usedAsIndex(Expr integer) {
    if (bitOperators.containsKey(integer)) {
      usedAsWord(integer);
      constants.remove(integer);
    }
  }

  public boolean hasLiberty(Span span) {
    return text.hasLiberty(span);
  }

  /** The expression itself or, for an {@code int} constant, an equal one that knows its text. */
  public Expr spelled(Expr value, Span span) {
    if (!(value instanceof Expr.Constant known && known.type() instanceof Type.Int)) {
      return value;
    }
    Expr.Constant own = new Expr.Constant(known.value(), Type.INT);
    constants.put(own, span);
    if (bitOperators.containsKey(value)) {
      bitOperators.put(own, bitOperators.remove(value));
    }
    return own;
  }

  /** Hands the text of an {@code int} on to the word that it has become. */
  public Expr converted(Expr integer, Expr word) {
    if (word instanceof Expr.Constant known && constants.containsKey(integer)) {
      constants.put(known, constants.get(integer));
    }
    return word;
  }
}

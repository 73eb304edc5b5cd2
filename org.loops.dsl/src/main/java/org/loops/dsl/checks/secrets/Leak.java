package org.loops.dsl.checks.secrets;

import java.util.Optional;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;

/**
 * A place that needs a value to be public.
 *
 * @param span of that value
 * @param subject how a message names the value
 * @param site of the statement, or of the function for a rule of its signature
 * @param callee what happens to the value there, if it is an argument
 */
record Leak(Kind kind, Span span, String subject, Site site, Optional<InCallee> callee) {
  /** Why the value must be public. */
  enum Kind {
    BRANCH(Code.SECRET_BRANCH, "this branch depends on"),
    LOOP(Code.SECRET_BRANCH, "how often this loop runs depends on"),
    SPILLED_COUNTER(Code.SECRET_BRANCH, "how often this loop runs depends on its spilled counter"),
    EARLY_STOP(Code.SECRET_BRANCH, "where this loop stops depends on"),
    /** A quantified loop in the condition of an {@code if} or a {@code while}. */
    TESTED_SEARCH(Code.SECRET_BRANCH, "where this loop stops depends on"),
    /** The {@code if} around a {@code break}. */
    EXIT(Code.SECRET_BRANCH, "this branch depends on"),
    MATCH(Code.SECRET_BRANCH, "whether this pattern matches depends on"),
    ADDRESS(Code.SECRET_ADDRESS, "this address depends on"),
    GUARD(Code.SECRET_ADDRESS, "whether the processor makes this access depends on"),
    RANDOM_BUFFER(Code.SECRET_ADDRESS, "the system call is handed"),
    DIVISION(Code.SECRET_OPERAND, "the time of this division depends on"),
    INSTRUCTION(Code.SECRET_OPERAND, "the time of this instruction may depend on"),
    ARGUMENT(Code.LEVEL_EXCEEDED, "the type of the callee does not allow"),
    RESULT(Code.LEVEL_EXCEEDED, "the declared result does not allow"),
    LOCAL(Code.LEVEL_EXCEEDED, "the declared level does not allow"),
    EXPORTED(Code.BAD_SECURITY_TYPE, "an export function cannot rely on"),
    CONSTRAINT(Code.BAD_SECURITY_TYPE, "the declared type does not allow");

    final Code code;

    /** Takes a value as its object. */
    final String phrase;

    Kind(Code code, String phrase) {
      this.code = code;
      this.phrase = phrase;
    }
  }

  /**
   * The leak itself, however many calls further down, and the way there.
   *
   * @param isSpeculative whether only a misspeculation takes that way
   */
  record InCallee(String name, Trail trail, boolean isSpeculative, Leak leak) {}

  Leak(Kind kind, Span span, String subject, Site site) {
    this(kind, span, subject, site, Optional.empty());
  }

  static Leak at(Expr value, Kind kind, Site statement) {
    Span span = value instanceof Place place ? place.span() : statement.span();
    return new Leak(kind, span, subjectOf(value), statement);
  }

  /** How a message names an expression. */
  private static String subjectOf(Expr value) {
    if (value instanceof Place.Named named && isNamedInSource(named.variable())) {
      return "`" + named.variable() + "`";
    }
    if (value instanceof Place.Memory) {
      return "a word in memory";
    }
    return value instanceof Quantified ? "the answer of the loop" : "this value";
  }

  /** Lowering adds variables, whose names would mean nothing to the programmer. */
  static boolean isNamedInSource(Variable variable) {
    return variable.storage() == Storage.GLOBAL || variable.isDeclared();
  }

  /** The same leak, as a caller sees it whose argument gets here by that trail. */
  Leak seenFrom(Leak argument, String function, Trail trail, boolean isSpeculative) {
    boolean onlyMisspeculated = isSpeculative || isSpeculativeInCallee();
    InCallee inside =
        new InCallee(function, trail.then(trailInCallee()), onlyMisspeculated, innermost());
    return new Leak(
        kind, argument.span(), argument.subject(), argument.site(), Optional.of(inside));
  }

  Trail trailInCallee() {
    return callee.map(InCallee::trail).orElse(Trail.empty());
  }

  boolean isSpeculativeInCallee() {
    return callee.filter(InCallee::isSpeculative).isPresent();
  }

  Leak innermost() {
    return callee.map(InCallee::leak).orElse(this);
  }
}

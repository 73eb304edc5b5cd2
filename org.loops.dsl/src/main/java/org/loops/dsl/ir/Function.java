package org.loops.dsl.ir;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A function under its qualified name. The site's span is the name, and its annotations are the
 * function's. Local variables are those that the body mentions.
 */
public record Function(
    String name,
    Kind kind,
    List<Variable> parameters,
    List<Result> results,
    List<Statement> body,
    Site site) {

  /** How it is called. */
  public enum Kind {
    EXPORT,
    LOCAL,
    INLINE
  }

  /** A result as the signature declares it, with the variable that {@code return} names. */
  public record Result(Place.Var value, Type type, Storage storage, Annotations annotations) {
    public Result withValue(Place.Var other) {
      return new Result(other, type, storage, annotations);
    }
  }

  public boolean isExported() {
    return kind == Kind.EXPORT;
  }

  /** On any other function, the front end has warned that {@code #[test]} does nothing. */
  public boolean isTest() {
    return site.has(KnownAnnotation.TEST)
        && !isExported()
        && parameters.isEmpty()
        && results.isEmpty();
  }

  /** The name in assembly, where {@code ::} cannot stand. */
  public String symbol() {
    return name.replace("::", "__");
  }

  /** On the command line a function goes by its qualified name or by its symbol. */
  public boolean isNamed(String given) {
    return given.equals(name) || given.equals(symbol());
  }

  public List<Variable> returned() {
    return results.stream().map(result -> result.value().variable()).toList();
  }

  /** All that the function mentions, globals too, in the order of first mention. */
  public Set<Variable> variables() {
    Set<Variable> mentioned = new LinkedHashSet<>();
    map(
        new Rewriter() {
          @Override
          public Variable variable(Variable variable) {
            mentioned.add(variable);
            return variable;
          }

          @Override
          public Expr expr(Expr expr) {
            if (expr instanceof Expr.AddressOf address) {
              mentioned.add(address.variable());
            }
            return expr.map(this);
          }
        });
    return mentioned;
  }

  public Set<String> callees() {
    Set<String> callees = new LinkedHashSet<>();
    for (Statement statement : Statement.flatten(body)) {
      if (statement instanceof Statement.Call call) {
        callees.add(call.callee());
      }
    }
    return callees;
  }

  public Function withBody(List<Statement> newBody) {
    return with(parameters, results, newBody);
  }

  /** With each statement changed, from the outside in. */
  public Function mapStatements(UnaryOperator<Statement> change) {
    return withBody(Statement.replaceEach(body, each -> List.of(change.apply(each))));
  }

  public Function withAnnotations(Annotations others) {
    return new Function(name, kind, parameters, results, body, site.withAnnotations(others));
  }

  public Function with(
      List<Variable> newParameters, List<Result> newResults, List<Statement> newBody) {
    return new Function(name, kind, newParameters, newResults, newBody, site);
  }

  public Function map(Rewriter rewriter) {
    List<Variable> newParameters = parameters.stream().map(rewriter::variable).toList();
    List<Statement> newBody = rewriter.block(body);
    return with(
        newParameters,
        results.stream().map(result -> result.withValue(result.value().map(rewriter))).toList(),
        newBody);
  }
}

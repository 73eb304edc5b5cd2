package org.loops.dsl.frontend;

import java.util.List;
import org.loops.dsl.frontend.annotations.AnnotationReader;
import org.loops.dsl.frontend.annotations.ContractReader;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.expressions.ConstantReader;
import org.loops.dsl.frontend.expressions.Conversions;
import org.loops.dsl.frontend.expressions.ExpressionReader;
import org.loops.dsl.frontend.expressions.Globals;
import org.loops.dsl.frontend.expressions.Operators;
import org.loops.dsl.frontend.expressions.PlaceReader;
import org.loops.dsl.frontend.expressions.Subexpressions;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.frontend.expressions.Types;
import org.loops.dsl.frontend.loops.DomainReader;
import org.loops.dsl.frontend.loops.LoopBounds;
import org.loops.dsl.frontend.loops.LoopExits;
import org.loops.dsl.frontend.loops.LoopHeads;
import org.loops.dsl.frontend.loops.LoopReader;
import org.loops.dsl.frontend.operations.CallReader;
import org.loops.dsl.frontend.operations.IntrinsicReader;
import org.loops.dsl.frontend.operations.OperationBuilder;
import org.loops.dsl.frontend.patterns.InlineWidths;
import org.loops.dsl.frontend.patterns.PatternReader;
import org.loops.dsl.frontend.patterns.Segments;
import org.loops.dsl.frontend.statements.AssignmentReader;
import org.loops.dsl.frontend.statements.BranchReader;
import org.loops.dsl.frontend.statements.StatementReader;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.syntax.ast.Body;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.QuantifiedLoop;
import org.loops.dsl.syntax.ast.Step;

/**
 * Builds the readers from the bottom up, each from those below it. Where the grammar recurs, a
 * lower reader gets an interface that leads back up.
 */
final class Readers {
  final Context context;
  final Names names;
  final Globals globals;
  final ConstantReader constants;
  final Types types;
  final ExpressionReader expressions;
  final AnnotationReader annotations;
  final ContractReader contracts;
  final LoopReader loops;
  final StatementReader statements;
  final InlineWidths widths = new InlineWidths();

  Readers(Context context) {
    this.context = context;
    Recursion inner = new Recursion();
    names = new Names(context);
    globals = new Globals();
    Conversions conversions = new Conversions(context);
    Operators operators = new Operators(context, conversions);
    constants = new ConstantReader(context, names, conversions, inner);
    types = new Types(context, names, constants);
    PlaceReader places = new PlaceReader(context, names, globals, types, inner);
    expressions =
        new ExpressionReader(
            context, names, globals, conversions, operators, places, this::quantified);
    annotations = new AnnotationReader(context, names, constants);
    contracts = new ContractReader(context, names, annotations, expressions);
    CallReader calls = new CallReader(context, names, expressions);
    OperationBuilder operations = new OperationBuilder(context, places, expressions, annotations);
    IntrinsicReader intrinsics = new IntrinsicReader(context, operations);
    LoopBounds bounds = new LoopBounds(context, conversions, expressions);
    Segments segments = new Segments(context, conversions, places, expressions, bounds);
    PatternReader patterns = new PatternReader(context, places, expressions, segments, widths);
    AssignmentReader assignments =
        new AssignmentReader(
            context, conversions, operators, places, expressions, calls, intrinsics, patterns);
    DomainReader domains =
        new DomainReader(context, names, conversions, places, expressions, bounds);
    LoopHeads heads = new LoopHeads(context, places, bounds, domains);
    LoopExits exits = new LoopExits(context);
    loops = new LoopReader(context, names, types, places, expressions, bounds, heads, exits, inner);
    BranchReader branches = new BranchReader(context, names, expressions, patterns, exits, inner);
    statements =
        new StatementReader(
            context, names, types, annotations, assignments, branches, loops, exits);
  }

  private Expr quantified(QuantifiedLoop loop) {
    return loops.quantified(loop);
  }

  private final class Recursion implements Subexpressions, LoopReader.Blocks {
    @Override
    public Typed typed(Expression expression) {
      return expressions.typed(expression);
    }

    @Override
    public Expr as(Type type, Expression expression) {
      return expressions.as(type, expression);
    }

    @Override
    public List<Statement> block(Body body) {
      return statements.block(body);
    }

    @Override
    public List<Statement> sequence(List<Step> steps) {
      return statements.sequence(steps);
    }
  }
}

package org.loops.dsl.plain.loadstore;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.plain.split.PendingResults;

/**
 * Makes a {@code u32} of each narrow register, with junk above its value, and of some bools, as 1
 * or 0. Narrow registers stay as they are in a program that only copies and stores them.
 */
final class Retyping implements Rewriter {
  private final Map<String, Function> callees;
  private final Map<Variable, Variable> words = new HashMap<>();

  private Retyping(Program program) {
    this.callees = program.functionsByName();
  }

  static Program of(Program program, Set<Variable> bools) {
    Retyping retyping = new Retyping(program);
    boolean widens = FlagUse.statements(program).anyMatch(Retyping::computesNarrowly);
    boolean keepsArrays =
        widens && FlagUse.statements(program).anyMatch(retyping::movesNarrowCells);
    for (Function function : program.functions()) {
      for (Variable each : function.variables()) {
        if (bools.contains(each)
            || (widens && isNarrowRegister(each) && !(keepsArrays && each.isArray()))) {
          Type type =
              each.type() instanceof Type.Array array
                  ? new Type.Array(Type.Word.U32, array.length())
                  : Type.Word.U32;
          retyping.words.put(each, each.copy(each.name(), type, Storage.REG));
        }
      }
    }
    return retyping.words.isEmpty() ? program : program.mapFunctions(retyping::function);
  }

  private static boolean isNarrowRegister(Variable variable) {
    Type type = variable.type() instanceof Type.Array array ? array.element() : variable.type();
    return variable.storage() == Storage.REG && WholeWords.isNarrow(type);
  }

  private static boolean computesNarrowly(Statement statement) {
    if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic) {
      return false;
    }
    boolean isStore =
        statement instanceof Statement.Assign assign
            && Operands.isInMemory(assign.target())
            && Operands.isRegister(assign.value())
            && assign.target().operands().stream().noneMatch(Retyping::readsNarrowRegister);
    return !isStore && statement.effects().mentions().stream().anyMatch(Retyping::isNarrowRegister);
  }

  /**
   * Whether an array goes as a whole between narrow registers and memory, which jasminc refuses.
   */
  private boolean movesNarrowCells(Statement statement) {
    if (!(statement instanceof Statement.Call call)) {
      return differ(statement.targets(), statement.inputs())
          || (statement.is(Operator.Kind.SWAP)
              && differ(statement.targets(), Lists.reverse(statement.inputs())));
    }
    Function callee = callees.get(call.callee());
    return differ(
            call.inputs(),
            Lists.transform(callee.parameters(), each -> each.at(each.declaration())))
        || differ(call.targets(), Lists.transform(callee.results(), Function.Result::value));
  }

  private static boolean differ(List<? extends Expr> ones, List<? extends Expr> others) {
    Predicate<Expr> isNarrow =
        each -> each instanceof Place.Named place && isNarrowRegister(place.variable());
    return Streams.zip(
            ones.stream(),
            others.stream(),
            (one, other) ->
                one.type() instanceof Type.Array
                    && !(one instanceof Place.Discard)
                    && isNarrow.test(one) != isNarrow.test(other))
        .anyMatch(Boolean::booleanValue);
  }

  private static boolean readsNarrowRegister(Expr value) {
    return value.contains(
        part -> part instanceof Place.Named place && isNarrowRegister(place.variable()));
  }

  /** C takes a narrow result with zeros above it. */
  private Function function(Function function) {
    List<Statement> body = new ArrayList<>(block(function.body()));
    List<Function.Result> results = new ArrayList<>();
    for (Function.Result result : function.results()) {
      Place.Var value = result.value().map(this);
      Type type = typeOf(result);
      if (function.isExported()
          && WholeWords.isNarrow(result.type())
          && !type.equals(result.type())) {
        Site site = Site.at(value.span());
        Expr narrow = Values.as(result.type(), expr(result.value()));
        value = site.variable("result", type, Storage.REG);
        body.add(new Statement.Assign(value, WholeWords.extended(narrow, false), site));
      }
      Storage storage = type.equals(result.type()) ? result.storage() : Storage.REG;
      results.add(new Function.Result(value, type, storage, result.annotations()));
    }
    return function.with(
        function.parameters().stream().map(this::variable).toList(), results, List.copyOf(body));
  }

  private Type typeOf(Function.Result result) {
    return isChanged(result.value()) ? result.value().map(this).type() : result.type();
  }

  private boolean isChanged(Expr node) {
    return node instanceof Place.Named place && words.containsKey(place.variable());
  }

  @Override
  public Variable variable(Variable variable) {
    return words.getOrDefault(variable, variable);
  }

  @Override
  public Place target(Place place) {
    if (!isChanged(place) || !(place instanceof Place.Part part)) {
      return place.map(this);
    }
    Variable array = variable(part.variable());
    Expr index = expr(part.index());
    return part.type() instanceof Type.Array cells
        ? new Place.Slice(
            array, index, new Type.Array(Type.Word.U32, cells.length()), true, part.span())
        : new Place.Element(array, index, Type.Word.U32, true, false, part.span());
  }

  @Override
  public Expr expr(Expr node) {
    if (node instanceof Expr.Conditional choice
        && isChanged(choice.condition())
        && choice.equals(WholeWords.truth(choice.condition()))) {
      return target((Place) choice.condition());
    }
    if (!isChanged(node)) {
      return node.map(this);
    }
    Place word = target((Place) node);
    if (node.type() instanceof Type.Bool) {
      return WholeWords.apply(BinaryOp.NOT_EQUAL, word, WholeWords.word(0));
    }
    return node.type() instanceof Type.Word ? Values.as(node.type(), word) : word;
  }

  /** A value for a variable that has become a {@code u32}. */
  private Expr asWord(Expr value) {
    if (value.type() instanceof Type.Bool) {
      return expr(WholeWords.truth(value));
    }
    return value.type() instanceof Type.Word ? WholeWords.low(expr(value)) : expr(value);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (statement instanceof Statement.Assign assign && isChanged(assign.target())) {
      out.add(new Statement.Assign(target(assign.target()), asWord(assign.value()), assign.site()));
    } else if (statement instanceof Statement.Call call) {
      call(call, out);
    } else if (statement instanceof Statement.Operation operation) {
      operation(operation, out);
    } else {
      out.add(statement.map(this));
    }
  }

  private void call(Statement.Call call, List<Statement> out) {
    Function callee = callees.get(call.callee());
    List<Expr> inputs = new ArrayList<>();
    for (Expr input : call.inputs()) {
      boolean isWord = words.containsKey(callee.parameters().get(inputs.size()));
      inputs.add(isWord ? asWord(input) : expr(input));
    }
    List<Statement.Assign> after = new ArrayList<>();
    List<Place> targets = new ArrayList<>();
    for (Place target : call.targets()) {
      Function.Result result = callee.results().get(targets.size());
      targets.add(receiver(target, typeOf(result), result.storage(), call.site(), after));
    }
    out.add(call.with(targets, inputs));
    out.addAll(after);
  }

  private void operation(Statement.Operation operation, List<Statement> out) {
    boolean isIntrinsic = operation.operator() instanceof Operator.Intrinsic;
    List<Expr> inputs =
        operation.inputs().stream()
            .map(each -> !isIntrinsic && each instanceof Place place ? target(place) : expr(each))
            .toList();
    List<Statement.Assign> after = new ArrayList<>();
    List<Place> targets = new ArrayList<>();
    for (Place target : operation.targets()) {
      Type type = target.type() instanceof Type.Bool ? Type.BOOL : target(target).type();
      targets.add(receiver(target, type, Storage.REG, operation.site(), after));
    }
    out.add(operation.with(targets, inputs));
    out.addAll(after);
  }

  /**
   * What takes a result of that type. One that is no {@code u32} is made one afterwards, and no
   * later result may overtake it.
   */
  private Place receiver(
      Place target, Type type, Storage storage, Site site, List<Statement.Assign> after) {
    if (target instanceof Place.Discard) {
      return new Place.Discard(type, target.span());
    }
    Place place = target(target);
    boolean grows = isChanged(target) && (type instanceof Type.Bool || WholeWords.isNarrow(type));
    if (!grows
        && after.stream().noneMatch(each -> PendingResults.interferes(each.target(), place))) {
      return place;
    }
    Place.Var result = site.variable("result", type, storage);
    after.add(
        new Statement.Assign(
            place, grows ? asWord(result) : Values.as(place.type(), result), site.bare()));
    return result;
  }
}

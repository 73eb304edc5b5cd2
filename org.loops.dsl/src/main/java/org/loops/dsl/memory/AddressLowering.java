package org.loops.dsl.memory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Folding;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Integers;

/**
 * Rewrites arrays as addresses: a pointer becomes a word, a cell becomes a memory access, and an
 * assignment to a stack array or to a slice, whose bytes are in place already, goes away.
 */
final class AddressLowering implements Rewriter {
  private final Type.Word pointer;

  private final Aliases aliases;
  private final Map<Variable, Variable> words = new HashMap<>();
  private Site site;

  AddressLowering(Aliases aliases, Type.Word pointer) {
    this.pointer = pointer;
    this.aliases = aliases;
  }

  Function lower(Function function) {
    site = function.site();
    List<Function.Result> results = new ArrayList<>();
    for (Function.Result result : function.results()) {
      Variable value = result.value().variable();
      if (!value.isArray()) {
        results.add(result);
      } else if (!function.isExported()) {
        Place.Var address = word(value).at(result.value().span());
        results.add(new Function.Result(address, pointer, Storage.REG, result.annotations()));
      }
    }
    return function.with(
        function.parameters().stream().map(this::word).toList(), results, block(function.body()));
  }

  /** Those that it has given to pointers so far. */
  Map<Variable, Variable> words() {
    return words;
  }

  /** The word that holds a pointer. Any other variable stays itself. */
  Variable word(Variable variable) {
    if (!variable.storage().isPointer()) {
      return variable;
    }
    Storage storage = variable.storage() == Storage.REG_PTR ? Storage.REG : Storage.STACK;
    return words.computeIfAbsent(variable, key -> variable.copy(variable.name(), pointer, storage));
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    site = statement.site();
    if (statement instanceof Statement.Reset reset) {
      if (reset.target().variable().storage() == Storage.REG) {
        out.add(reset);
      }
    } else if (statement instanceof Statement.Assign assign
        && assign.value().type() instanceof Type.Array) {
      if (isPointer(assign.target())) {
        out.add(assign.map(this));
      }
    } else if (statement.is(Operator.Kind.RANDOMBYTES)) {
      Expr array = statement.inputs().get(0);
      List<Expr> inputs =
          List.of(expr(array), Expr.word(((Type.Array) array.type()).bytes(), pointer));
      out.add(((Statement.Operation) statement).with(targets(statement.targets()), inputs));
    } else if (statement.is(Operator.Kind.PROTECT_PTR)) {
      out.add(protect(statement));
    } else {
      out.add(statement.map(this));
    }
  }

  private Statement protect(Statement statement) {
    for (Expr operand : List.of(statement.inputs().get(0), statement.targets().get(0))) {
      if (!(operand instanceof Place.Var whole && whole.hasStorage(Storage.REG_PTR))) {
        String message =
            "`#protect_ptr` takes and gives a `reg ptr`: nothing else has an address in a register"
                + " to protect";
        throw site.refusal(Code.WRONG_STORAGE, ((Place) operand).span(), message);
      }
    }
    Operator protect = new Operator.Primitive(Operator.Kind.PROTECT, pointer.bits());
    return new Statement.Operation(
        targets(statement.targets()), protect, exprs(statement.inputs()), site);
  }

  private static boolean isPointer(Expr expr) {
    return expr instanceof Place.Var whole && whole.variable().storage().isPointer();
  }

  @Override
  public Place target(Place target) {
    if (target.type() instanceof Type.Array && !isPointer(target)) {
      return new Place.Discard(pointer, target.span());
    }
    return (Place) expr(target);
  }

  @Override
  public Expr expr(Expr expr) {
    if (expr instanceof Place.Element cell) {
      return new Place.Memory(
          address(cell), cell.cell(), cell.aligned(), /* isRaw= */ false, cell.span());
    }
    if (expr instanceof Place.Var whole && !whole.variable().isArray()) {
      return whole;
    }
    if (expr instanceof Place.Named array) {
      return address(array);
    }
    if (expr instanceof Expr.Convert convert && convert.operand().type() instanceof Type.Int) {
      return expr(Integers.asWord(convert.operand(), (Type.Word) convert.type(), site));
    }
    if (expr instanceof Expr.Binary node && node.operandType() instanceof Type.Int) {
      return expr(Integers.compareAsWords(node, pointer, site));
    }

    return expr.map(this);
  }

  private Expr address(Place.Named place) {
    Variable variable = place.variable();
    Expr start =
        variable.storage().isPointer()
            ? word(variable).at(place.span())
            : plus(
                new Expr.AddressOf(aliases.region(variable).orElseThrow().owner(), pointer),
                Expr.word(aliases.offset(variable), pointer));
    if (!(place instanceof Place.Part part)) {
      return start;
    }
    Expr index = expr(Integers.asWord(part.index(), pointer, site));
    Expr scaled =
        Expr.Binary.of(BinaryOp.MULTIPLY, index, Expr.word(part.scale(), pointer), pointer);
    return plus(start, part.scale() == 1 ? index : Folding.step(scaled));
  }

  private Expr plus(Expr address, Expr offset) {
    boolean zero = offset instanceof Expr.Constant known && known.value().signum() == 0;
    return zero ? address : Expr.Binary.of(BinaryOp.ADD, address, offset, pointer);
  }
}

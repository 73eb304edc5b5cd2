package org.loops.dsl.interpreter;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Global;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.CompileTimeValues;

/** Runs the functions of one program over one memory. */
public final class Interpreter {
  /**
   * When a run is given up.
   *
   * @param steps statements and iterations of loops, in all calls together. A statement on a large
   *     array or a long integer counts as many
   * @param iterations of any one loop, each time that it is entered
   */
  public record Patience(long steps, long iterations, BooleanSupplier isCancelled) {}

  private static final int LARGEST_MEMORY = 1 << 26;

  /** Of work that is done byte by byte. */
  private static final int BYTES_PER_STEP = 8;

  private final Map<String, Function> functions;
  private final Map<Variable, RuntimeValue> globals = new HashMap<>();
  final Type.Word pointer;
  final CompileTimeValues compileTime;
  final Memory memory;
  private final Random randomness;
  private final Patience patience;
  final Leakage leakage;
  private Trace trace = Trace.NONE;
  private long steps;

  /**
   * Prepares to run a program that the front end has accepted.
   *
   * @param randomness the source of {@code #randombytes}
   */
  public Interpreter(Program program, Memory memory, Random randomness, Patience patience) {
    this(program, memory, randomness, patience, Leakage.NONE);
  }

  public Interpreter(
      Program program, Memory memory, Random randomness, Patience patience, Leakage leakage) {
    this.leakage = leakage;
    this.functions = program.functionsByName();
    this.pointer = program.pointer();
    this.compileTime = new CompileTimeValues(program);
    this.memory = memory;
    this.randomness = randomness;
    this.patience = patience;
    program.globals().forEach(global -> globals.put(global.variable(), valueOf(global)));
  }

  private static RuntimeValue valueOf(Global global) {
    return global.variable().isArray()
        ? Bytes.of(global.cells(), global.cell().bytes())
        : new RuntimeValue.Numeric(global.cells().get(0));
  }

  /**
   * Gives the results of a function, for arguments of its parameters' types.
   *
   * @throws Refusal where the program does something that has no meaning
   */
  public List<RuntimeValue> call(String name, List<RuntimeValue> arguments) {
    return new CallFrame(this, functions.get(name)).run(arguments);
  }

  Optional<RuntimeValue> global(Variable variable) {
    return Optional.ofNullable(globals.get(variable));
  }

  public Interpreter tracedBy(Trace listener) {
    trace = listener;
    return this;
  }

  Trace trace() {
    return trace;
  }

  void store(BigInteger address, Bytes content, Span where) {
    memory.write(address, content);
    if (memory.size() > LARGEST_MEMORY) {
      String message = "the run writes past the limit of " + LARGEST_MEMORY + " bytes of memory";
      throw new Refusal(Code.LIMIT_EXCEEDED, where, message);
    }
  }

  Bytes randomBytes(int length, Span where) {
    spendOnBytes(length, where);
    byte[] bytes = new byte[length];
    randomness.nextBytes(bytes);
    return Bytes.of(bytes);
  }

  void spend(long count, Span where) {
    steps += count;
    if (isOutOfSteps()) {
      String message = "the run goes past the limit of " + patience.steps() + " steps";
      throw new Refusal(Code.LIMIT_EXCEEDED, where, message);
    }
  }

  boolean isOutOfSteps() {
    return steps > patience.steps();
  }

  void spendOnBytes(long count, Span where) {
    spend(count / BYTES_PER_STEP, where);
  }

  void beginIteration(long iteration, Span loop) {
    leakage.show(loop, BigInteger.valueOf(iteration));
    if (patience.isCancelled().getAsBoolean()) {
      throw new CancellationException();
    }
    if (iteration >= patience.iterations()) {
      String message = "this loop goes past the limit of " + patience.iterations() + " iterations";
      throw new Refusal(Code.LIMIT_EXCEEDED, loop, message).cure("`loopc run` has no such limit");
    }
  }
}

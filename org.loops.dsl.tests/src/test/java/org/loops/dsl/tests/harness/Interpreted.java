package org.loops.dsl.tests.harness;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.interpreter.Bytes;
import org.loops.dsl.interpreter.Interpreter;
import org.loops.dsl.interpreter.Leakage;
import org.loops.dsl.interpreter.Memory;
import org.loops.dsl.interpreter.RuntimeValue;
import org.loops.dsl.interpreter.Trace;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * Calls export functions in the reference interpreter, as {@link Library} does on the processor.
 */
public record Interpreted(Program program, long steps) {
  private static final long STEPS = 20_000_000;

  public Interpreted(Program program) {
    this(program, STEPS);
  }

  /** Throws a {@link Refusal} if the run stops. A byte left without a value shows as {@code ??}. */
  public Outcome call(String symbol, List<Argument> arguments) {
    return call(symbol, arguments, Leakage.NONE);
  }

  public Outcome call(String symbol, List<Argument> arguments, Leakage leakage) {
    return call(symbol, arguments, leakage, Trace.NONE);
  }

  public Outcome call(String symbol, List<Argument> arguments, Leakage leakage, Trace trace) {
    Function function = function(symbol);
    Memory memory = new Memory(List.of());
    List<RuntimeValue> given = new ArrayList<>();
    for (Variable parameter : function.parameters()) {
      given.add(value(arguments.get(given.size()), parameter.type(), memory));
    }
    Interpreter interpreter =
        new Interpreter(
                program,
                memory,
                new Random(0),
                new Interpreter.Patience(steps, Long.MAX_VALUE, () -> false),
                leakage)
            .tracedBy(trace);
    List<RuntimeValue> results = Driver.onDeepStack(() -> interpreter.call(function.name(), given));

    List<BigInteger> words =
        results.stream()
            .filter(RuntimeValue.Numeric.class::isInstance)
            .map(word -> ((RuntimeValue.Numeric) word).value())
            .toList();

    List<String> buffers = new ArrayList<>();
    for (int index = 0; index < arguments.size(); index++) {
      if (arguments.get(index) instanceof Argument.Buffer buffer) {
        int returned = function.returned().indexOf(function.parameters().get(index));
        String front =
            given.get(index) instanceof RuntimeValue.Numeric address
                ? memory.read(address.value(), buffer.hex().length() / 2).toString()
                : returned >= 0 ? results.get(returned).toString() : "";
        buffers.add(front + buffer.hex().substring(front.length()));
      }
    }
    return new Outcome(words, buffers);
  }

  Function function(String symbol) {
    return program.functions().stream()
        .filter(each -> each.isExported() && each.symbol().equals(symbol))
        .findFirst()
        .orElseThrow();
  }

  private static RuntimeValue value(Argument argument, Type type, Memory memory) {
    if (argument instanceof Argument.Word word) {
      return new RuntimeValue.Numeric(word.value());
    }
    byte[] bytes = HexFormat.of().parseHex(((Argument.Buffer) argument).hex());
    return type instanceof Type.Array array
        ? Bytes.of(Arrays.copyOf(bytes, array.bytes()))
        : new RuntimeValue.Numeric(memory.allocate(Bytes.of(bytes), ((Type.Word) type).bits()));
  }
}

package org.loops.dsl.machine.read;

import static org.loops.dsl.machine.read.Unreadable.require;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.Operand;

/**
 * Reads the files that loopc writes for the GNU assembler, for ELF or else for Mach-O. Trusted.
 *
 * @param dialects gives a new one for each file
 */
public record ListingReader(Supplier<Dialect> dialects, boolean isElf)
    implements AssemblyListing.Reader {
  private static final Pattern LABEL = Pattern.compile(Lexemes.NAME + ":");
  private static final Pattern GLOBAL = Pattern.compile("\\.globa?l ([A-Za-z_]\\w*)");
  private static final Pattern ALIGNMENT = Pattern.compile("\\.p2align (\\d|1[0-2])");

  /** Any but those around the name of a relocation. */
  private static final Pattern COLON = Pattern.compile("(?<!#|#:(?:lower|upper)16):");

  private static final Pattern BLANKS = Pattern.compile("[ \t]+");
  private static final String STRING = "\"(?:[^\"\\\\]++|\\\\[0-7]{3})*+\"";
  private static final Pattern COMMA = Pattern.compile(",(?![^(\\[{]*[)\\]}])");

  /** What speaks only to debuggers and profilers, or keeps a symbol within its library. */
  private static final Pattern REMARK =
      Pattern.compile(
          String.join(
              "|",
              "\\.cfi_(?:sections \\.debug_frame|startproc|re(?:member|store)_state)",
              "\\.cfi_(?:adjust_cfa_offset|def_cfa(?:_register|_offset)?|(?:rel_)?offset|restore|escape) [-\\w%, ]+",
              "\\.loc \\d+ \\d+(?: \\d+)?",
              "\\.file (?:\\d+ )?" + STRING,
              "\\.(?:hidden|private_extern) [A-Za-z_]\\w*",
              "\\.type " + Lexemes.NAME + ", ?@function",
              "\\.size " + Lexemes.NAME + ", ?\\. ?- ?" + Lexemes.NAME));

  private static final Map<String, Integer> CELLS =
      Map.of(".byte", 1, ".short", 2, ".long", 4, ".quad", 8);
  private static final Set<String> NOTES =
      Set.of(".section .note.GNU-stack,\"\",@progbits", ".section .note.gnu.property,\"a\",@note");

  /**
   * The sections of DWARF are not loaded, and their labels are not entered, so no code can name
   * one.
   */
  private static final Pattern DEBUG_SECTION =
      Pattern.compile("\\.section \\.debug_(?:info|abbrev|loc|ranges|line),\"\",[@%]progbits");

  private static final Pattern DEBUG_LABEL = Pattern.compile("\\.L\\.\\d+:");
  private static final Pattern DEBUG_DATA =
      Pattern.compile(
          "\\.(?:byte|short|long|quad|uleb128) (?:\\.L\\.|[-+, xa-f\\d])++|\\.asciz " + STRING);

  private enum Section {
    CODE,
    CONSTANTS,
    NOTE,
    DEBUG
  }

  @Override
  public AssemblyListing read(SourceFile text) {
    return new Reading(text).listing();
  }

  /** One pass reads the lines, and a second one looks up the labels that they name. */
  private final class Reading {
    private final SourceFile file;
    private final Dialect dialect = dialects.get();
    private final List<AssemblyListing.Line> code = new ArrayList<>();
    private final Map<String, Integer> labels = new HashMap<>();
    private final Map<String, Span> globals = new LinkedHashMap<>();
    private final List<Byte> constants = new ArrayList<>();
    private final Map<String, Integer> offsets = new LinkedHashMap<>();
    private int sectionAlignment = 1;
    private Section section = Section.CODE;
    private boolean inFunction;

    /** The last label or instruction, if control can run on from it. */
    private Optional<Span> runsOn = Optional.empty();

    private Span at;

    Reading(SourceFile file) {
      this.file = file;
    }

    AssemblyListing listing() {
      try {
        String text = file.text();
        for (int start = text.startsWith("\uFEFF") ? 1 : 0; start < text.length(); ) {
          int feed = text.indexOf('\n', start);
          int end = feed < 0 ? text.length() : feed;
          line(start, feed > start && text.charAt(feed - 1) == '\r' ? end - 1 : end);
          start = end + 1;
        }
        endCode();
        return new AssemblyListing(
            code.stream().map(this::resolved).toList(), labels, exports(), data());
      } catch (Unreadable why) {
        throw new Refusal(Code.SYNTAX, at, why.getMessage());
      }
    }

    private void line(int start, int end) {
      at = new Span(file, start, end);
      String line = at.text();
      String statement = line.substring(0, Comments.start(line, dialect)).trim();
      if (statement.isEmpty() || (isElf && DEBUG_LABEL.matcher(statement).matches())) {
        return;
      }
      int first = start + line.indexOf(statement);
      at = new Span(file, first, first + statement.length());
      if (COLON.matcher(statement).find()
          && !statement.startsWith(".file")
          && !statement.startsWith(".asciz")) {
        label(statement);
      } else if (statement.startsWith(".")) {
        directive(BLANKS.matcher(statement).replaceAll(" "));
      } else {
        Splitter.on(';').trimResults().split(statement).forEach(this::instruction);
      }
    }

    private void instruction(String statement) {
      require(section == Section.CODE, "an instruction must be in `.text`");
      String mnemonic = mnemonic(statement);
      List<String> operands =
          mnemonic.equals(statement)
              ? List.of()
              : Splitter.on(COMMA)
                  .trimResults(CharMatcher.anyOf(" \t"))
                  .splitToList(statement.substring(mnemonic.length()));
      runsOn = Optional.of(at);
      for (Dialect.Found each : dialect.instruction(mnemonic, operands)) {
        var line = new AssemblyListing.Line(each.row(), each.outputs(), each.inputs(), at);
        code.add(line);
        runsOn = Optional.of(at).filter(any -> line.runsOn(dialect.target()));
      }
    }

    private void label(String statement) {
      require(
          LABEL.matcher(statement).matches(), "a `:` can only end a label, on a line of its own");
      String name = statement.substring(0, statement.length() - 1);
      require(
          !labels.containsKey(name) && !offsets.containsKey(name),
          "`" + name + "` is defined twice");
      require(
          section == Section.CODE || section == Section.CONSTANTS,
          "only code and constants can have this label");
      if (section == Section.CODE) {
        dialect.interrupt();
        dialect.label(name);
        labels.put(name, code.size());
        runsOn = Optional.of(at);
      } else {
        offsets.put(name, constants.size());
      }
    }

    private void directive(String text) {
      Matcher global = GLOBAL.matcher(text);
      Matcher alignment = ALIGNMENT.matcher(text);
      String name = mnemonic(text);
      if (section == Section.DEBUG && DEBUG_DATA.matcher(text).matches()) {
        return;
      }
      if (CELLS.containsKey(name)) {
        cells(text.substring(name.length()), CELLS.get(name));
      } else if (text.equals(".text")) {
        enter(Section.CODE);
      } else if (text.equals(isElf ? ".section .rodata" : ".const")) {
        enter(Section.CONSTANTS);
      } else if (isElf && NOTES.contains(text.replace(", ", ",").replace('%', '@'))) {
        enter(Section.NOTE);
      } else if (isElf && DEBUG_SECTION.matcher(text).matches()) {
        enter(Section.DEBUG);
      } else if (global.matches()) {
        globals.put(global.group(1), at);
      } else if (alignment.matches()) {
        align(1 << Integer.parseInt(alignment.group(1)));
      } else if (text.equals(".cfi_endproc")) {
        endCode();
        inFunction = false;
      } else if (!dialect.directive(text)) {
        require(
            REMARK.matcher(text).matches()
                || (section == Section.NOTE && text.equals(".asciz \"GNU\"")),
            name.equals(".section")
                ? "code must be in `.text`, and constants in the read-only section"
                : "loopc cannot read this use of `" + name + "`");
        inFunction |= text.equals(".cfi_startproc");
      }
    }

    private void enter(Section next) {
      require(!inFunction, "the section cannot change inside a function");
      endCode();
      section = next;
    }

    private void endCode() {
      dialect.interrupt();
      at = runsOn.orElse(at);
      require(runsOn.isEmpty(), "control runs on from here, past the end of the function");
    }

    /** Code is padded with instructions that do nothing, and data with zeros. */
    private void align(int bytes) {
      dialect.interrupt();
      if (section == Section.CONSTANTS) {
        sectionAlignment = Math.max(sectionAlignment, bytes);
        constants.addAll(Collections.nCopies(Math.floorMod(-constants.size(), bytes), (byte) 0));
      }
    }

    private void cells(String list, int bytes) {
      require(section != Section.CODE, "data cannot stand among the code");
      for (String cell : Splitter.on(',').trimResults(CharMatcher.is(' ')).split(list)) {
        BigInteger value = Lexemes.number(cell);
        require(Lexemes.fits(value, 8 * bytes), "`" + cell + "` is too large here");
        for (int index = 0; section == Section.CONSTANTS && index < bytes; index++) {
          constants.add((byte) (value.longValue() >> (8 * index)));
        }
      }
    }

    private AssemblyListing.Line resolved(AssemblyListing.Line line) {
      at = line.span();
      for (Operand operand : Iterables.concat(line.inputs(), line.outputs())) {
        if (operand instanceof Operand.Memory memory && memory.symbol().isPresent()) {
          String name = memory.symbol().get();
          require(
              isLocal(name) && offsets.containsKey(name),
              "`" + name + "` is no local label of a constant");
        }
      }
      List<Operand> inputs =
          line.inputs().stream()
              .map(each -> each instanceof Operand.Callee named ? destination(named.name()) : each)
              .toList();
      return new AssemblyListing.Line(line.row(), line.outputs(), inputs, at);
    }

    private Operand destination(String text) {
      if (isLocal(text) && labels.containsKey(text)) {
        return new Operand.Label(labels.get(text));
      }
      String symbol = isElf ? text.replace("@PLT", "") : text;
      require(
          !isLocal(symbol)
              && symbol.startsWith("_")
              && !labels.containsKey(symbol)
              && !offsets.containsKey(symbol),
          "`" + text + "` is neither a local label of the code, nor a function of the system");
      return new Operand.External(inC(symbol));
    }

    /** The linker can replace no such label, and the assembler takes none for a register. */
    private boolean isLocal(String name) {
      return name.startsWith(isElf ? ".L" : "L");
    }

    private String inC(String symbol) {
      require(isElf || symbol.startsWith("_"), "a symbol of Mach-O starts with `_`");
      return isElf ? symbol : symbol.substring(1);
    }

    private Map<String, Integer> exports() {
      Map<String, Integer> exports = new LinkedHashMap<>();
      globals.forEach(
          (symbol, span) -> {
            at = span;
            require(labels.containsKey(symbol), "`" + symbol + "` is no label of the code");
            exports.put(inC(symbol), labels.get(symbol));
          });
      return exports;
    }

    private Map<String, AssemblyListing.Data> data() {
      Map<String, AssemblyListing.Data> data = new HashMap<>();
      int end = constants.size();
      for (String label : Lists.reverse(List.copyOf(offsets.keySet()))) {
        int start = offsets.get(label);
        int alignment = Integer.lowestOneBit(start | sectionAlignment);
        data.put(
            label, new AssemblyListing.Data(List.copyOf(constants.subList(start, end)), alignment));
        end = start;
      }
      return data;
    }
  }

  private static String mnemonic(String statement) {
    int blank = CharMatcher.anyOf(" \t").indexIn(statement);
    return blank < 0 ? statement : statement.substring(0, blank);
  }
}

package org.loops.dsl.tests.frontend;

import static com.google.common.truth.Truth.assertThat;

import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Fix;

/** A fix gives the text that the programmer meant, and that text has no fault. */
class FixesTest {
  private static final String DECLARATIONS =
      "reg u64 i size; reg u8 b; reg u128 v; stack u64 is; stack u64[2] a; inline int k;\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '»',
      textBlock =
          """
          x = szie;                                     » x = size;
          x = #BSWPA(x);                                » x = #BSWAP(x);
          if x<size {}                                  » if x< size {}
          x += 1                                        » x += 1;
          x += b;                                       » x += (64u)b;
          x = [x + 8 * b];                              » x = [x + 8 * (64u)b];
          x = (u64)[(u64) [x] + 8];                     » x = [:u64 [:u64 x] + 8];
          b = (u8)[#aligned x];                         » b = [#aligned :u8 x];
          b = a[u8 0]; b = a.[u8 1];                    » b = a[:u8 0]; b = a.[:u8 1];
          x = a[(int)i]; x = a[( int ) (i + 1)];        » x = a[(uint)i]; x = a[(uint) (i + 1)];
          x = 0; #overlay=o stack u8[1] s;              » x = 0; #[overlay=o] stack u8[1] s;
          x = #VPMOVMSKB_u128u64(v);                    » x = (64u)#MOVEMASK_16u8(v);
          x = #MOVEMASK_16u8(v);                        » x = (64u)#MOVEMASK_16u8(v);
          x = 0; #MOV(a[0]) = x;                        » x = 0; a[0] = x;
          for k = 0 to 2 {}                             » #[inline] for k = 0 to 2 {}
          x = for 0 i in a: (i == 0);                   » x = for none i in a: (i == 0);
          x = 0; #inline for i = 0 to 2 [spill] {}      » x = 0; #inline for i = 0 to 2  {}
          for i = 0 to x {is = i;b = 0;i = is;}         » for i = 0 to x [spill=is] {b = 0;}
          for i = 0 to x {#spill(i);#unspill(i);}       » for i = 0 to x [spill] {}
          """)
  void fixes(String wrong, String right) {
    String source = Analysed.inFunction(DECLARATIONS + wrong);
    List<Diagnostic> diagnostics = Analysed.of(source).diagnostics();
    assertThat(diagnostics).hasSize(1);

    String fixed = apply(diagnostics.get(0).fixes().get(0), source);

    assertThat(fixed).isEqualTo(Analysed.inFunction(DECLARATIONS + right));
    assertThat(Analysed.of(fixed).diagnostics()).isEmpty();
  }

  private static String apply(Fix fix, String source) {
    StringBuilder text = new StringBuilder(source);
    fix.edits().stream()
        .sorted(Comparator.comparingInt(edit -> -edit.span().start() - edit.span().end()))
        .forEach(edit -> text.replace(edit.span().start(), edit.span().end(), edit.replacement()));
    return text.toString();
  }
}

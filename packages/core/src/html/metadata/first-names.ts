const FIRST_NAMES = `
  aaron abby abdul abigail adam aditya adrian adriana ahmed aisha alan albert alberto alejandra alejandro alessandro
  alex alexa alexander alexandra alexandre alexis ali alice alicia alina alison allison alyssa amanda amber amelia
  amit amy ana andre andrea andreas andrew andrés andy angela anita anja ann anna anne annie annika anthony antoine
  anton antonio arjun arthur ashley axel barbara beatriz becky ben benjamin bernd beth bettina bianca bill birgit
  bob brad brandon brenda brendan brett brian brittany brooke bruce bruno bryan caitlin cameron camila camille carl
  carla carlos carmen carol carolina caroline carrie carsten casey catherine chad charles charlie charlotte chelsea
  chloe chris christian christina christine christoph christopher cindy claire clara claudia cody colin connor corey
  cory courtney craig cristina cynthia dale dan dana daniel daniela danielle danny darren dave david dean debbie
  deborah debra denis denise dennis derek diana diane diego dieter dirk dmitry dominik don donald donna doris doug
  douglas drew dylan ed eduardo edward elena eli elisa elisabeth elizabeth ella ellen ellie elliot emily emma eric
  erica erik erika erin ethan eva evan fabian fatima felipe felix fernando fiona florian francesca francesco
  francisco frank françois fred gabriel gabriela gareth gary gemma geoff george gerhard gina giovanni giulia glenn
  gordon grace graham greg gregory guillaume haley hanna hannah hans harry heather heike helen helena henry holger
  holly hugo ian igor ines ingo irene irina isaac isabel isabella isabelle ivan jack jackie jacob jacqueline jacques
  jake jakob james jamie jan jana jane janet janine jared jasmine jason javier jay jean jeff jeffrey jen jenna
  jennifer jenny jens jeremy jerry jess jesse jessica jill jim joan joanna joanne joe joel johann johanna johannes
  john jon jonas jonathan jordan jorge jose joseph josh joshua josé joão juan judith judy julia julian julie julien
  justin jörg jürgen kai karen karin karl kat katarzyna kate katharina katherine kathleen kathrin kathryn kathy
  katie katja katrin kayla keith kelly kelsey ken kenneth kerstin kevin kim kimberly klaus kris kristen kristin
  kristina kurt kyle lara larry lars laura lauren laurent leah lee lena leo leon leslie liam lily linda lindsay
  lindsey lisa liz lori louis louise luca lucas lucia lucy luis lukas luke lydia lynn madison maggie manuel mara
  marc marcel marco marcos marcus margaret maria mariana marie marina mario marion marius mark marko markus marta
  martha martin martina mary maría mateo matt matteo matthew matthias max maximilian maya meg megan meghan melanie
  melissa mia michael michaela michel michelle miguel mike miriam mohamed mohammed molly monica monika morgan moritz
  muhammad nadia nadine nancy natalia natalie natasha nathalie nathan neha neil nicholas nick nico nicola nicolas
  nicole nikki niklas nils nina noah nora olga oliver olivia olivier omar oscar pablo pam pamela paolo pascal pat
  patricia patrick paul paula paulo pedro pete peter petra phil philip philipp philippe pierre piotr pooja priya
  rachel rafael rahul raj ralf ralph randy ravi ray rebecca ricardo rich richard rick rita rob robert roberto robin
  rodrigo roger rohit roland roman ron rosa rose ross roy russell ruth ryan sabine sabrina sally sam samantha samuel
  sandra sara sarah sascha scott sean sebastian sergey sergio seth shane shannon sharon shawn silke silvia simon
  simone sofia sonja sophia sophie stacy stefan stefanie steffen stephan stephanie stephen steve steven stuart sue
  susan susanne suzanne sven sylvia tanja tanya tara taylor ted teresa terry theresa thomas thorsten tiffany tim
  timo timothy tina tobias toby todd tom tomasz tony tracy travis trevor tyler ulrich ulrike ursula uwe valerie
  vanessa vera veronica victor victoria vincent vladimir walter wayne wei wendy werner will william wolfgang yuki
  zach zachary zoe`;

let firstNames: ReadonlySet<string> | undefined;

/** Whether `name` starts with a common given name or an academic title. */
export function hasFirstName(name: string): boolean {
  firstNames ??= new Set(FIRST_NAMES.trim().split(/\s+/));
  const end = name.search(/[ -]|$/);
  const word = name.slice(0, end).toLowerCase();
  return firstNames.has(word) || word === "dr." || word === "dr" || word === "prof.";
}

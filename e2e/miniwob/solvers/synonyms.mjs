// What a model would know by itself: the words of click-checkboxes-soft, by meaning.
const MEANINGS = `
  actual genuine real; adore favor like love; afraid fearful frightened panicked scared terrified;
  aged archaic old; amusing comical funny humorous laughable; angry furious irritated mad;
  answer reply response; appetizing delectable delicious savory; assassinate kill murder;
  automobile car vehicle; begin initiate launch start; big enormous gigantic huge large;
  brave courageous fearless; bunnies bunny rabbit; calm mild peaceful quiet serene;
  camouflage conceal hide; carve chop cut slice; cease end finish halt stop;
  cheerful delighted gleeful happy joyful; chubby fat fleshy plump;
  corrupt depraved evil immoral sinful wicked; crimson red scarlet vermillion;
  despise detest dislike hate loathe; dull dumb stupid unwise; erroneous incorrect mistaken wrong;
  fire flame; home house; keep maintain preserve retain sustain; little mini petite small tiny;
  miserable sad sorrowful tragic unhappy; odd peculiar strange unusual weird; pig pork swine;
  television TV; water`.split(";").map((words) => words.trim().split(" "));

const meaningOf = (word) => MEANINGS.find((words) => words.includes(word) || words.includes(word.replace(/s$/, "")));

export const areSynonyms = (one, other) => meaningOf(one) === meaningOf(other);

"""16-bit WAV to and from arrays shaped (frame, channel), in which full scale is -1 to 1."""
import io
import wave

import numpy as np

FULL_SCALE = 32767


def encode_wav(samples: np.ndarray, rate: int) -> bytes:
    frames, file = samples.reshape(len(samples), -1), io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setnchannels(frames.shape[1])
        wav.setsampwidth(2)
        wav.setframerate(rate)
        wav.writeframes((frames * FULL_SCALE).round().astype("<i2").tobytes())
    return file.getvalue()


def decode_wav(data: bytes) -> tuple[np.ndarray, int]:
    """The samples and their rate."""
    with wave.open(io.BytesIO(data)) as wav:
        samples = np.frombuffer(wav.readframes(wav.getnframes()), "<i2")
        return samples.reshape(-1, wav.getnchannels()) / FULL_SCALE, wav.getframerate()
